"""Which skill a request is for, and which company. All that it knows of skills is on the cards.

A skill's tags are the words that lead to it, except for these special ones:
  internal      only other agents ask for it
  one-company   it needs a company, researched first if it has not been
  any-company   it takes a company if one is named, and else speaks of all
  request       it wants the user's own words, not a company's name
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from a2a.types import AgentSkill
from pydantic import create_model

from company_scout.facts import Candidate, host_of
from company_scout.llm import Llm, ModelOutputError

SPECIAL_TAGS = {"internal", "one-company", "any-company", "request"}
PROMPT = """Choose the skill that serves the user's request.
Choose "none" if none does, or if the request only names a company and asks for nothing."""


_FILLER = """a about again all an and any are as be can companies company could do does for good how i
in is it its like me my now of ok on one ones our please s show so tell that the their them then they
this to us want we what which who with would yes you"""


def words_of(text: str) -> str:
    """Lower case, single spaces and a space at each end, so that `in` matches whole words."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def unread_words(request: str, skills: Sequence[AgentSkill]) -> list[str]:
    """The words that are no tag of these skills, and may be a name or a condition."""
    known = words_of(" ".join([_FILLER, *(tag for skill in skills for tag in skill.tags)]))
    return [word for word in words_of(request).split() if f" {word} " not in known]


def company_in(request: str, names: Iterable[str]) -> str | None:
    """The company named first: in full, or else by a first word that only it has."""
    said, full = words_of(request), {name: words_of(name) for name in names}
    first = {name: f" {words.split()[0]} " for name, words in full.items() if words.strip()}
    counts = Counter(first.values())
    # Alone, "Data" or "Best" is a name only if it is all that was typed, or has a capital inside.
    capitals = words_of(" ".join(re.findall(r"(?<=\s)[^\Wa-z]\w*", request)))
    short = {
        name: word
        for name, word in first.items()
        if counts[word] == 1
        and (word in capitals or said.endswith(word) or len(word) > 7)
        # "Acme Robotics" is not "Acme Data".
        and not re.search(rf"\b(?i:{re.escape(word.strip())}) [A-Z][a-z]", request)
    }
    found = [
        (said.index(form), -len(form), name)
        for forms in (full, short)
        for name, form in forms.items()
        if form.strip() and form in said
    ]
    return min(found)[2] if found else None


def new_company_in(request: str) -> Candidate | None:
    """From "Research Acme Data at https://acme.com", or from an address alone."""
    found = re.search(r"\b(?:https?://|www\.)[\w-]+(?:\.[\w-]+)+[^\s,()<>\[\]]*", request)
    if not found:
        return None
    website = found[0].rstrip(".?!")
    website = website if "//" in website else f"https://{website}"
    named = re.search(r"\s((?:[A-Z0-9&][\w&'.-]* ){1,5})(?:at |\()$", request[: found.start()])
    return Candidate(name=(named[1].strip() if named else host_of(website))[:100], website=website)


def skill_by_rules(request: str, company: str | None, skills: Sequence[AgentSkill]) -> str | None:
    """The skill whose tags the request has most of. A long phrase outweighs a word."""
    said = words_of(re.sub(r"https?://\S+", "", request))
    if company:
        # The company may come from an earlier line, which "Find companies that fit" is not about.
        pointed = len(said.split()) == 1 or re.search(
            " (its?|them|their) |//|www", f"{said}{request}"
        )
        meant = pointed or company_in(request, [company])
        said, company = said.replace(words_of(company), " "), company if meant else None

    def fit(skill: AgentSkill) -> tuple[bool, bool, int]:
        matched = [tag for tag in set(skill.tags) - SPECIAL_TAGS if words_of(tag) in said]
        suits = bool({"one-company", "any-company"} & set(skill.tags))
        suits = suits if company else "one-company" not in skill.tags
        return bool(matched), suits, sum(map(len, matched))

    best = max(skills, key=fit, default=None)
    return best.id if best and fit(best)[0] else None


async def skill_by_model(llm: Llm, request: str, skills: Sequence[AgentSkill]) -> str | None:
    menu = {skill.id: skill.description for skill in skills}
    choices: Any = (*menu, "none")
    form = create_model("Route", __doc__="The chosen skill.", skill=(Literal[choices], ...))
    reply = await llm.fill(form, PROMPT, json.dumps({"skills": menu, "request": request}))
    if reply.get("skill") not in choices:
        raise ModelOutputError("did not choose one of the skills")
    return reply["skill"] if reply["skill"] in menu else None
