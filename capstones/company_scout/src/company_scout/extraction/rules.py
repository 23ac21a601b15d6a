"""Extraction without a model: common English wording, read under the page's own headings."""

import re
from collections.abc import Iterator

from company_scout.extraction.figures import figures_in
from company_scout.extraction.names import client_in, leaders_in, lists_in, short_name
from company_scout.extraction.stacked import unstacked
from company_scout.extraction.subjects import is_about_others, is_one_story, without_own_name
from company_scout.facts import Fact, Page

SECTIONS = {
    "service": r"services|what we do|capabilities|expertise|solutions|practices",
    "industry": r"(industries|sectors|markets)( we serve| served)?|who we serve",
    "client": r"clients|customers|case studies|(client )?work|projects|(success|client) stories",
}
MAX_IN_A_LINE = 1500
SENTENCE_END = re.compile(r"(?<=[.!?])(?<![Ee]st\.)(?<!\b[A-Z]\.)(?<!\b[DM][rs]\.) (?=[A-Z])")

Found = tuple[str, int | str, int | None, str]
"""A field, its value, the year that it is about, and the words that say so."""


def extract_by_rules(page: Page, company: str) -> list[Fact]:
    where = {"url": page.url, "date": page.date}
    return [
        Fact.model_validate(
            {"field": field, "value": value, "year": year, "quote": quote[:500], **where}
        )
        for field, value, year, quote in dict.fromkeys(_read(page, company))
    ]


def _read(page: Page, company: str) -> Iterator[Found]:
    section, depth, subject = None, 0, None
    one_story = is_one_story(page.url)
    for line in unstacked([line[:MAX_IN_A_LINE] for line in page.text.splitlines()]):
        level = len(line) - len(line.lstrip("#"))
        words = line.lstrip("#- ")
        if line.startswith((">", "“", '"')):
            continue  # somebody else speaking, such as a client's CEO
        if level and ((opened := _section_named(words)) or level <= depth):
            section, depth, subject = opened, level if opened else 0, None
            if opened:
                continue
        is_item = bool(level) or line.startswith("- ")
        if section == "client" and is_item:
            subject = short_name(words, "client")
        if client := client_in(words) or subject:
            # A story's figures and people are the client's, not this company's.
            yield "client", client, None, words
            subject = subject if level else None
        elif section and is_item:
            if name := short_name(words, section):
                yield section, name, None, words
        else:
            for sentence in SENTENCE_END.split(words):
                yield from ((*listed, None, sentence) for listed in lists_in(sentence))
                if section != "client" and not one_story:
                    yield from _about_itself(sentence, company)


def _about_itself(sentence: str, company: str) -> Iterator[Found]:
    plain = without_own_name(sentence, company)
    if not is_about_others(plain, company):
        yield from ((*figure, sentence) for figure in figures_in(plain))
        yield from (("leader", name, None, sentence) for name in leaders_in(plain))


def _section_named(heading: str) -> str | None:
    for field, names in SECTIONS.items():
        if re.fullmatch(rf"(our |key |selected |recent )*({names}):?", heading, re.I):
            return field
    return None
