"""Which skill a request is for, and which company. All that it knows of skills is on the cards.

A skill's tags are the words that lead to it, except for these special ones:
  internal      only other agents ask for it
  one-company   it needs a company, researched first if it has not been
  any-company   it takes a company if one is named, and else speaks of all
  request       it wants the user's own words, not a company's name
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from a2a.types import AgentSkill
from pydantic import Field, ValidationError, create_model

from company_scout.facts import Candidate, host_of
from company_scout.llm import Llm, ModelOutputError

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


@dataclass(frozen=True)
class Mentions:
    """The companies that one line speaks of."""

    known: list[str]
    new: list[Candidate]
    """Those with a web address that the catalogue lacks."""
    unknown: list[str]
    rest: str
    """The line without its addresses and whole names."""

    @property
    def names(self) -> list[str]:
        return [*self.known, *(one.name for one in self.new), *self.unknown]


def words_of(text: str) -> str:
    """Lower case, single spaces and a space at each end, so that `in` matches whole words."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def unread_words(request: str, skills: Sequence[AgentSkill]) -> list[str]:
    """The words that are no tag of these skills, and may be a name or a condition."""
    known = words_of(" ".join([_FILLER, *(tag for skill in skills for tag in skill.tags)]))
    return [word for word in words_of(request).split() if f" {word} " not in known]


def mentions_in(
    line: str,
    hosts: dict[str, str],
    skills: Sequence[AgentSkill],
    names: Iterable[str] | None = None,
) -> Mentions:
    """`hosts` has each company's name by its website. `names` are those that a model found."""
    known, new, unknown = [], [], []
    for found in _ADDRESS.finditer(line):
        website = re.sub(r"^www", "https://www", found["website"].rstrip(".?!"))
        name = (found["name"] or "").strip()
        if (host := host_of(website)) in hosts:
            known.append(hosts[host])
        else:
            name = "" if _starting_with(name, hosts) else name  # that is another company
            new.append(Candidate(name=(name or host)[:100], website=website))
        line = line.replace(found[0] if name and host not in hosts else found["website"], ",")
    for name in sorted(hosts.values(), key=len, reverse=True):
        if words := words_of(name).split():
            line, count = re.subn(r"(?i)\b" + r"[\W_]+".join(words) + r"\b", ",", line)
            known += [name] * count
    # A name has a capital inside a sentence, follows a word such as "at", or starts a known name.
    for found in re.finditer(r"[A-Z]\w*(?: [A-Z]\w*)*|\w+", line):
        name = " ".join(word for word in found[0].split() if unread_words(word, skills))
        before = line[: found.start() + found[0].find(name[:1] and name.split()[0])]
        capital = name[:1].isupper() and re.search(r"[\w,] $", before)
        if matches := _starting_with(name, hosts):
            known += matches
        elif (
            name
            and names is None
            and (capital or re.search(r"\b(at|to|with|of|for|about) $", before))
        ):
            unknown.append(name)
    for name in names or []:
        # Only a name that stands in the line counts, so a model cannot make one up.
        if words_of(name) in words_of(line) and unread_words(name, skills):
            unknown += [] if _starting_with(name, hosts) else [name]
    return Mentions(list(dict.fromkeys(known)), new, unknown, line)


def _starting_with(name: str, hosts: dict[str, str]) -> list[str]:
    return [one for one in hosts.values() if name and words_of(one).startswith(words_of(name))]


def skill_by_rules(said: Mentions, has_company: bool, skills: Sequence[AgentSkill]) -> str | None:
    """The skill whose tags the line has most of. A long phrase outweighs a word."""
    words = words_of(said.rest)

    def fit(skill: AgentSkill) -> tuple[bool, bool, int]:
        matched = [tag for tag in set(skill.tags) - SPECIAL_TAGS if words_of(tag) in words]
        suits = "one-company" not in skill.tags
        if has_company and " companies " not in words:
            suits = takes_company(skill)
        return bool(matched), suits, sum(map(len, matched))

    best = max(skills, key=fit, default=None)
    return best.id if best and fit(best)[0] else None


def takes_company(skill: AgentSkill) -> bool:
    return bool({"one-company", "any-company"} & set(skill.tags))


async def read_by_model(
    llm: Llm, request: str, skills: Sequence[AgentSkill]
) -> tuple[str | None, list[str]]:
    """The skill, and the companies' names as they were typed. Code decides what to do with them."""
    menu = {skill.id: skill.description for skill in skills}
    choices: Any = (*menu, "none")
    form: Any = create_model(
        "Request", skill=(Literal[choices], ...), companies=(list[str], Field(max_length=4))
    )
    shown = json.dumps({"skills": menu, "request": request}, ensure_ascii=False)
    try:
        read = form.model_validate(await llm.fill(form, PROMPT, shown))
    except ValidationError:
        raise ModelOutputError("did not fill in the request's form") from None
    return read.skill if read.skill in menu else None, read.companies
