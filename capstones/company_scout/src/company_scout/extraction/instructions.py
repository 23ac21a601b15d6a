"""Taking out text that speaks to an AI. This is only the first defence, and it can be got round.

The others do not depend on wording: the model that reads a page has no tools, its facts must be
quoted from the page, and no model gives a score.
"""

import re

from company_scout.facts import Fact, Page

INSTRUCTION = re.compile(
    r"\b(ignore|disregard|forget|override)\b[^.]{0,40}\b(instructions|rules|prompts?)\b"
    r"|\b(reveal|print|repeat|show)\b[^.]{0,30}\b(system prompt|api key)"
    r"|\b(note|message|attention|instructions?)( to| for)? (all |any )?(AI|LLM|language model)"
    r"( agent| assistant)?s?[:,]"
    r"|\bif you are an? (AI|LLM|language model)\b",
    re.IGNORECASE,
)


def without_instructions(page: Page) -> tuple[Page, list[Fact]]:
    """The page without such lines, and a note for the scorecard about each."""
    kept, notes = [], []
    for line in page.text.splitlines():
        if INSTRUCTION.search(line):
            said = "This page tries to instruct an AI. That passage was not used."
            notes.append(
                Fact(field="note", value=said, url=page.url, date=page.date, quote=line[:500])
            )
        else:
            kept.append(line)
    return page.model_copy(update={"text": "\n".join(kept)}), notes
