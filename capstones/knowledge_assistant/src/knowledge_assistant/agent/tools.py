"""What the model may ask for. It can search and it can draft; no tool sends."""

import json
from dataclasses import asdict
from typing import Any
from uuid import uuid4

from langchain_core.messages import ToolCall, ToolMessage

from knowledge_assistant.library import Search
from knowledge_assistant.passages import Kind, Passage
from knowledge_assistant.search.words import keywords, stems
from knowledge_assistant.services.sending import Delivery, Draft
from workshop import WorkshopError
from workshop.app import web_search

SEARCHES: dict[str, tuple[Kind, str]] = {
    "search_documents": ("document", "Search company documents: policies, guides and products."),
    "search_slack": ("slack", "Search Slack messages: news, changed plans and the reasons why."),
    "search_issues": ("issue", "Search GitHub issues: bugs, workarounds and planned work."),
    "search_web": ("web", "Search the public web, for what is not about this company."),
}
DRAFTS = {
    "draft_slack_message": ("channel", "Draft a Slack message. The user decides if it is sent."),
    "draft_issue": ("title", "Draft a GitHub issue. The user decides if it is opened."),
}
NOTHING_FOUND = "Nothing relevant was found."


def tool_schemas() -> list[dict[str, Any]]:
    """Descriptions only. The graph carries the calls out, since it must number the results."""
    searches = [
        _described(name, about, "query")
        for name, (kind, about) in SEARCHES.items()
        if kind != "web" or web_search.is_on()
    ]
    drafts = [_described(name, about, heading, "text") for name, (heading, about) in DRAFTS.items()]
    return searches + drafts


def _described(name: str, about: str, *arguments: str) -> dict[str, Any]:
    properties = {argument: {"type": "string"} for argument in arguments}
    schema = {"type": "object", "properties": properties, "required": list(arguments)}
    return {"name": name, "description": about, "parameters": schema}  # LangChain wraps it


def run_search(
    call: ToolCall, search: Search, seen: list[Passage], said_by_user: str
) -> ToolMessage:
    """Passages are numbered on from those already seen, so that [3] means one thing in a turn."""
    if call["name"] not in SEARCHES:
        raise WorkshopError(f"There is no tool named {call['name']}.")
    kind, query = SEARCHES[call["name"]][0], _argument(call, "query")
    if kind == "web":
        query = _in_the_users_words(query, said_by_user)
    found = search(kind, query)
    numbered = list(dict.fromkeys([*seen, *found]))
    # As JSON, so that a passage cannot pose as the start of another.
    lines = [
        json.dumps(
            {"number": numbered.index(passage) + 1, "title": passage.title, "text": passage.text},
            ensure_ascii=False,
        )
        for passage in found
    ]
    return result_of(call, "\n".join(lines) or NOTHING_FOUND, artifact=[asdict(p) for p in found])


def draft_in(call: ToolCall) -> Draft:
    heading, text = _argument(call, DRAFTS[call["name"]][0]), _argument(call, "text")
    return Draft("issue" if call["name"] == "draft_issue" else "slack", heading, text)


def call_for(draft: Draft) -> ToolCall:
    name = "draft_issue" if draft.kind == "issue" else "draft_slack_message"
    args = {DRAFTS[name][0]: draft.heading, "text": draft.text}
    return ToolCall(name=name, args=args, id=uuid4().hex[:9])


def record_of(call: ToolCall, delivery: Delivery) -> ToolMessage:
    """The model reads the outcome. The state and the approved text are saved beside it."""
    record = {"state": delivery.state, "draft": asdict(delivery.draft)}
    return result_of(call, delivery.text, response_metadata={"delivery": record})


def result_of(call: ToolCall, text: str, **more: Any) -> ToolMessage:
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], **more)


def _argument(call: ToolCall, name: str) -> str:
    value = call["args"].get(name)
    if not isinstance(value, str) or not value.strip():
        raise WorkshopError(f"{call['name']} needs the argument {name}, as text.")
    return value


def _in_the_users_words(query: str, said_by_user: str) -> str:
    """Keep only words that the user typed. Nobody approves a web query, so it could leak a document."""
    allowed = stems(said_by_user)
    words = [word for word in keywords(query) if stems(word) <= allowed]
    if not words:
        raise WorkshopError("A web search may use only words that the user typed.")
    return " ".join(words)
