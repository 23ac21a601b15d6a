"""A few rules that stand in for the model when no real one is set. They are not an LLM.

It holds no question or answer. It picks tools by the words of a request, and quotes what they find.
"""

import json
import re

from langchain_core.language_models import BaseChatModel

from knowledge_assistant.agent.tools import DRAFTS, SEARCHES
from knowledge_assistant.search.words import keywords, stems
from workshop import call, chat_model
from workshop.models import (
    Call,
    Json,
    Reply,
    Result,
    content_of,
    in_process_model,
    tool_results,
)
from workshop.settings import PRACTICE, read_settings

_SOURCES = {
    "search_web": "(the )?web",
    "search_slack": "slack",
    "search_issues": "github( issues?)?",
}
_POST = (
    r"(post|send|draft|write|tell)\b[^#:]*(?P<channel>#[\w-]+)[\s:,]*(that |saying )?(?P<text>.*)"
)
_OPEN = (
    r"(open|create|file|draft|raise) an? (new )?(github )?issue[\s:,]*(about |that )?(?P<text>.*)"
)
_PRONOUN = (
    r"\b(it(?!.* to )|its|they|them|their|he|she|(that|this|these|those)(?! (year|month|week)))\b"
)
# One question and no statement, because the graph replaces a statement that has no passage.
CANNOT_FOLLOW = (
    "With no language model I cannot follow a reference to an earlier question, so could you ask "
    "again, and name the subject?"
)


def uses_stand_in() -> bool:
    return read_settings().model == PRACTICE


def assistant_model() -> BaseChatModel:
    return in_process_model("stand-in", _respond) if uses_stand_in() else chat_model()


def _respond(request: Json) -> tuple[str, Reply]:
    messages = request["messages"]
    asked = max(n for n, message in enumerate(messages) if message["role"] == "user")
    question, results = content_of(messages[asked]), tool_results(messages[asked:])
    if results:
        return "stand-in", Reply(_quoted(results))
    calls = _calls_for(question)
    # A draft, or a search by command, is one call. A first question has only the rules before it.
    if len(calls) > 1 and asked > 1 and refers_back(question):
        return "stand-in", Reply(CANNOT_FOLLOW)
    return "stand-in", Reply(calls=tuple(calls))


def refers_back(question: str) -> bool:
    """Whether it goes on from the last question, or has a pronoun that nothing in it explains."""
    before, *rest = re.split(_PRONOUN, question[0].lower() + question[1:], maxsplit=1)
    unexplained = bool(rest) and (not keywords(before) or len(stems(question)) <= 2)
    return unexplained or bool(re.match(r"(?i)(and|what about|how about)\b", question))


def _calls_for(question: str) -> list[Call]:
    request = re.sub(r"(?i)^((please|can you|could you),? )+", "", question)
    if post := re.match(_POST, request, re.I | re.S):
        return [call("draft_slack_message", channel=post["channel"], text=post["text"])]
    if issue := re.match(_OPEN, request, re.I | re.S):
        title = re.split(r"\. |\n", issue["text"])[0][:80]
        return [call("draft_issue", title=title, text=issue["text"])]
    for tool, source in _SOURCES.items():
        # Only a command chooses a source. "Is Slack allowed?" is a question for the documents too.
        if command := re.match(
            rf"search (on |in )?{source}\b( for)?:? (?P<query>.+)", request, re.I | re.S
        ):
            return [call(tool, query=command["query"])]
    return [call(tool, query=question) for tool in SEARCHES if tool != "search_web"]


def _quoted(results: list[Result]) -> str:
    """The passage with most of the query's words, or else the first."""
    if results[0].call.name in DRAFTS:
        return results[0].text
    lines = [line for result in results for line in result.text.split("\n")]
    passages = [json.loads(line) for line in lines if line.startswith("{")]
    if not passages:
        return "I don't know."
    args = results[0].call.args
    wanted = stems(args["query"] if isinstance(args, dict) else args)

    def in_common(passage: Json) -> int:
        count = len(wanted & stems(f"{passage['title']} {passage['text']}"))
        return count if count > len(wanted) / 2 else 0

    best, *others = sorted(passages, key=in_common, reverse=True)
    also = "".join(f" [{passage['number']}]" for passage in others[:2])
    return f"“{best['text']}” [{best['number']}]" + (
        f"\n\nThe search found more passages.{also}" if also else ""
    )
