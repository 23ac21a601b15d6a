"""Drafts, and the one function that sends them."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal
from uuid import uuid4

from knowledge_assistant.paths import data_folder
from knowledge_assistant.services.errors import NoAnswer
from knowledge_assistant.services.github import GitHub
from knowledge_assistant.services.slack import Slack
from workshop import WorkshopError

OUTBOX_FORMAT = 1
MAX_HEADING, MAX_TEXT = 250, 4000
REJECTED = "The draft was rejected. Nothing was sent."
IN_OUTBOX = "Saved to the local outbox. No token is set, so it did not leave this machine."

_RECORDS = {
    "sent": "You approved this, and it was sent.",
    "failed": "You approved this, but it was not sent.",
    "unknown": "You approved this. It may or may not have been sent.",
    "rejected": "You rejected this, and it was not sent.",
}


@dataclass(frozen=True)
class Draft:
    kind: Literal["slack", "issue"]
    heading: str
    """A message's channel, or an issue's title."""
    text: str

    def __post_init__(self) -> None:
        heading = "channel" if self.kind == "slack" else "title"
        if not self.heading.strip() or not self.text.strip():
            raise WorkshopError(f"The draft needs a {heading} and a text.")
        if len(self.heading) > MAX_HEADING or len(self.text) > MAX_TEXT:
            raise WorkshopError(
                f"A {heading} may have {MAX_HEADING} characters, and a text {MAX_TEXT}."
            )


@dataclass(frozen=True)
class Delivery:
    """What became of a draft that the user decided on."""

    state: Literal["sent", "failed", "unknown", "rejected"]
    draft: Draft
    text: str

    @property
    def record(self) -> str:
        """Shown with the answer, so that the model is never the only witness of what was done."""
        if self.text == IN_OUTBOX:
            return "You approved this. It is in the local outbox, and did not leave this machine."
        return _RECORDS[self.state]


def unknown_delivery(draft: Draft, reason: object) -> Delivery:
    advice = "Look whether it arrived before you send it again."
    return Delivery("unknown", draft, f"The outcome is unknown. {reason} {advice}")


def deliver(draft: Draft) -> Delivery:
    """Only the graph's `send` node calls this, and only an approval leads there."""
    try:
        return Delivery("sent", draft, send(draft))
    except NoAnswer as error:
        return unknown_delivery(draft, error)
    except (WorkshopError, OSError) as error:
        return Delivery("failed", draft, f"Sending failed. {error}")


def destination(draft: Draft) -> str:
    """Where approval would send it, in words for the person who approves."""
    if draft.kind == "slack" and Slack.from_settings():
        return "Slack"
    if draft.kind == "issue" and (github := GitHub.from_settings()):
        return f"GitHub, {github.repository}"
    return "the local outbox"


def send(draft: Draft) -> str:
    if draft.kind == "slack" and (slack := Slack.from_settings()):
        return f"Posted to {slack.post(draft.heading, draft.text)}."
    if draft.kind == "issue" and (github := GitHub.from_settings()):
        return f"Opened {github.create(draft.heading, draft.text)}"
    outbox = data_folder() / "outbox"
    outbox.mkdir(exist_ok=True)
    content = json.dumps({"format": OUTBOX_FORMAT, **asdict(draft)}, ensure_ascii=False, indent=2)
    name = f"{datetime.now():%Y-%m-%d_%H%M%S}_{uuid4().hex[:6]}.json"
    (outbox / name).write_text(content, encoding="utf-8")
    return IN_OUTBOX
