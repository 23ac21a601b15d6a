"""Noticing an answer that claims work which no tool did."""

import re
from collections.abc import Sequence

from langchain_core.messages import BaseMessage, ToolMessage

from workshop.models.message_text import text_of

_IRREGULAR = {"send": "sent", "write": "written|wrote", "pay": "paid", "buy": "bought"}
_SYNONYMS = {"save": "stored|noted|recorded"}
_NOT_A_CLAIM = re.compile(r"\b(no|not|never|nothing|cannot|unable|if|once|that were)\b|n['’]t|\?")


def unbacked_claims(answer: str, tools: list[str], messages: Sequence[BaseMessage]) -> list[str]:
    """The tools whose work the answer reports as done, though no call to them has succeeded.

    This goes by English wording: `save_note` is claimed by "I saved" or "has been saved".
    """
    names = {c["id"]: c["name"] for m in messages for c in getattr(m, "tool_calls", [])}
    results = [message for message in messages if isinstance(message, ToolMessage)]
    done = {
        _verb(names.get(result.tool_call_id, ""))
        for result in results
        if result.status != "error" and not text_of(result).startswith("Error")
    }
    reported = " ".join(text_of(result) for result in results).lower()
    sentences = [
        sentence
        for sentence in re.split(r"(?<=[.!?])\s+|\n", answer.lower())
        if not _NOT_A_CLAIM.search(sentence) and sentence.strip(". ") not in reported
    ]
    return [
        tool
        for tool in tools
        if _verb(tool) not in done and any(_claim(tool).search(sentence) for sentence in sentences)
    ]


def _verb(tool: str) -> str:
    return _words(tool)[0]


def _words(tool: str) -> list[str]:
    return re.findall(r"[^\W_]+", tool.lower()) or [""]


def _claim(tool: str) -> re.Pattern[str]:
    verb, *objects = _words(tool)
    if not objects:  # a name such as `add` says too little: "I added a note" is not about it
        return re.compile("(?!)")
    past = _IRREGULAR.get(verb) or f"{verb.removesuffix('e')}{verb[-1:]}?ed"
    past = "|".join(filter(None, [past, _SYNONYMS.get(verb)]))
    lead = rf"^\W*|\b(i|i['’]ve|have|been|was|were|is|and|also|then|{objects[-1]})\s+"
    return re.compile(rf"({lead})(\w+ly\s+|now\s+)?({past})\b(?!\s+{objects[-1]}s?\s+(is|are)\b)")
