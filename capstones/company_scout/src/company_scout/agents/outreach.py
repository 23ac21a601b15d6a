"""The outreach agent. It drafts from sourced facts, and has no means of sending anything."""

import re
from dataclasses import dataclass

from company_scout.agents.agent import Agent, Skill
from company_scout.agents.context import AgentContext
from company_scout.agents.status import report
from company_scout.company import Company
from company_scout.facts import Fact
from company_scout.llm import Llm, ModelOutputError
from company_scout.replies import Reply
from company_scout.score import Acquirer, read_acquirer

PROMPT = """Reword this first letter from an acquirer so that it reads warmly and naturally. Add no
sentence, fact, name, number or address. Keep each mark such as [1] beside its fact. Reply with the letter."""
NUMBER_WORDS = (
    "two|three|four|five|six|seven|eight|nine|ten|[a-z]+teen|twenty|thirty|forty|fifty"
    "|hundreds?|thousands?|[mb]illions?"
)
OPENING_WORDS = (
    "as at best dear hello if it kind my our regards since sincerely the warm we write you your"
)
"""Any other word with a capital may be a name, even at the start of a sentence."""


@dataclass(frozen=True)
class Draft:
    letter: str
    facts: list[Fact]
    """The mark [1] in the letter stands for the first of these."""


def draft(company: Company, acquirer: Acquirer) -> Draft | None:
    """A letter that uses no fact that is flagged, disputed or merely claimed."""
    facts: list[Fact] = []

    def cite(fact: Fact) -> str:
        facts.append(fact)
        return f"{fact.value} [{len(facts)}]"

    leaders = company.named("leader")
    greeting = f"Dear {cite(leaders[0])}," if leaders else f"Dear {company.name} team,"
    noticed = []
    for field, words in (("founded", "You started in {}."), ("staff", "You are now a team of {}.")):
        figure = company.figure(field)
        if figure and not figure.conflicting and not company.doubts(field):
            noticed.append(words.format(cite(figure.agreeing[0])))
    best = max(company.claims("service"), key=lambda claim: len(claim.clients), default=None)
    if best and best.clients:
        story = next(fact for fact in company.said("client") if fact.value == best.clients[0])
        noticed.append(f"We noticed your work in {cite(best.fact)} for {cite(story)}.")
    if not noticed:
        return None
    paragraphs = [
        greeting,
        f"I am writing from {acquirer.name} about {company.name}. {' '.join(noticed)}",
        f"{acquirer.pitch} Would you be open to a short conversation?".strip(),
        f"{acquirer.sender}\n{acquirer.name}",
    ]
    return Draft("\n\n".join(paragraphs), facts)


async def reworded(llm: Llm, letter: str) -> str:
    """The model's wording, unless it has brought in a number, a name, an address or a sentence."""
    reply = await llm.ask(PROMPT, letter)
    marks = re.compile(r"\[\d+\]")
    if not isinstance(reply, str) or set(marks.findall(reply)) != set(marks.findall(letter)):
        raise ModelOutputError("lost the marks that cite the sources")
    specifics = re.findall(rf"\d+|\S+@\S+|https?:\S+|\b(?:[A-Z]\w+|{NUMBER_WORDS})\b", reply)
    known = set(re.findall(r"\w+", letter.casefold())) | {
        *letter.casefold().split(),
        *OPENING_WORDS.split(),
    }
    if added := [word for word in specifics if word.casefold() not in known]:
        raise ModelOutputError(f"added {added[0][:40]!r}, which no source gives")
    for sentence in re.split(r"(?<=[.!?])\s+|\n+", reply):
        words = re.findall(r"\w{4,}", sentence.casefold())
        if sum(word in known for word in words) < len(words) / 2:
            raise ModelOutputError(f"added a sentence: {sentence[:60]!r}")
    return reply


async def build(context: AgentContext) -> Agent:
    async def approach(name: str) -> Reply:
        company = context.catalogue.company(name)
        report(f"Drafting an approach to {company.name}")
        if not (made := draft(company, read_acquirer(context.folder))):
            return f"I know too little about {company.name} to write to them without guessing."
        letter, how = made.letter, "from a template"
        if llm := context.llm():
            try:
                letter, how = await reworded(llm, letter), f"worded by {llm.name}"
            except ModelOutputError as error:
                how = f"from a template, because {error}"
            context.catalogue.spend(company.name, llm.spent)
        sources = [f"[{n}] {fact.url} ({fact.date})" for n, fact in enumerate(made.facts, 1)]
        head = f"A draft to {company.name}, {how}. Nothing is sent."
        return "\n\n".join([head, letter, "\n".join(sources)])

    tags = ["one-company", "draft", "approach", "outreach", "write", "email", "letter"]
    skill = Skill("draft", "Draft an approach to one company.", approach, tags)
    return Agent("outreach", "Drafts a first letter from sourced facts.", [skill])
