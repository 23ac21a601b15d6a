"""Which skill a request is for, and which company. All that it knows of skills is on the cards.

A skill's tags are the words that lead to it, except for these special ones:
  internal      only other agents ask for it
  one-company   it needs a company, researched first if it has not been
  any-company   it takes a company if one is named, and else speaks of all
  request       it wants the user's own words, not a company's name
"""

import json
import re
from typing import Any, Literal

from a2a.types import AgentSkill
from pydantic import Field, create_model

from company_scout.facts import host_of
from company_scout.llm import Llm

SPECIAL_TAGS = {"internal", "one-company", "any-company", "request"}
PROMPT = """Read the user's request into JSON.
skill: the one that serves the request, or "none" if none does or the request asks for nothing.
companies: each company's name in the request, copied exactly. Often there is none."""

_FILLER = """a about again all an and any are as be by can companies company could do does for good has
have how i in is it its know like me my now of ok on one ones our please s see show so tell that the
their them then they this to us want we what which who whom with would yes you at"""
_ADDRESS = re.compile(
    r"(?:(?<=\s)(?P<name>(?:[A-Z0-9&][\w&'.-]* ){1,5})(?:at |\())?"
    r"\b(?P<website>(?:https?://|www\.)[\w-]+(?:\.[\w-]+)+[^\s,()<>\[\]]*)"
)
_RUN = r"([A-Z]\w*(?: [A-Z]\w*)*|\w+)"
# A name has a capital inside a sentence, or follows a word such as "at".
_NAME = rf"(?:[\w,] (?=[A-Z])|\b(?:at|to|with|of|for|about) ){_RUN}"


def words_of(text: str) -> str:
    """Lower case, single spaces and a space at each end, so that `in` matches whole words."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def unread_words(request: str, skills: list[AgentSkill]) -> list[str]:
    """The words that are no tag of these skills, and may be a name or a condition."""
    known = words_of(" ".join([_FILLER, *(tag for skill in skills for tag in skill.tags)]))
    return [word for word in words_of(request).split() if f" {word} " not in known]


def companies_in(
    line: str, hosts: dict[str, str], skills: list[AgentSkill], names: list[str] | None = None
) -> tuple[dict[str, str], str]:
    """Each company's website ("" if we lack it), and the line's other words. A model gives `names`."""
    found = {}
    for address in _ADDRESS.finditer(line):
        website = re.sub(r"^www", "https://www", address["website"].rstrip(".?!"))
        host, name = host_of(website), (address["name"] or "").strip()
        name = "" if host in hosts or _starting_with(name, hosts) else name  # it is no new name
        found[name or hosts.get(host, host)] = website
        line = line.replace(address[0] if name else address["website"], ",")
    for host, name in sorted(hosts.items(), key=lambda known: -len(known[1])):
        if (words := words_of(name).split()) and words_of(name) in words_of(line):
            line, found[name] = re.sub(r"(?i)\b" + r"[\W_]+".join(words) + r"\b", ",", line), host
    typed = re.findall(_NAME, line) if names is None else names
    for run in [*typed, *re.findall(_RUN, line)]:
        name = " ".join(word for word in run.split() if unread_words(word, skills))
        if name and words_of(run) in words_of(line):  # so that a model cannot make one up
            found |= _starting_with(name, hosts) or ({name: ""} if run in typed else {})
    return found, line


def _starting_with(start: str, hosts: dict[str, str]) -> dict[str, str]:
    return {one: host for host, one in hosts.items() if words_of(one).startswith(words_of(start))}


def skill_by_rules(line: str, has_company: bool, skills: list[AgentSkill]) -> str | None:
    """The skill whose tags the line has most of. A long phrase outweighs a word."""
    words, fits = words_of(line), {}
    about_one = has_company and " companies " not in words
    for skill in skills:
        if matched := [tag for tag in set(skill.tags) - SPECIAL_TAGS if words_of(tag) in words]:
            suits = takes_company(skill) if about_one else "one-company" not in skill.tags
            fits[skill.id] = suits, sum(map(len, matched))
    return max(fits, key=lambda name: fits[name], default=None)


def takes_company(skill: AgentSkill) -> bool:
    return bool({"one-company", "any-company"} & set(skill.tags))


async def read_by_model(llm: Llm, request: str, skills: list[AgentSkill]) -> Any:
    """A form with the `skill`, and the `companies` as typed. Code decides what to do with them."""
    menu = {skill.id: skill.description for skill in skills}
    choices: Any = (*menu, "none")
    form = create_model(
        "Request", skill=(Literal[choices], ...), companies=(list[str], Field(max_length=4))
    )
    shown = json.dumps({"skills": menu, "request": request}, ensure_ascii=False)
    return await llm.fill(form, PROMPT, shown)
