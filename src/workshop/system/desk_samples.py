"""Recording a real model on the desk's sample messages, and playing that with no key."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from support_desk.client import Client, approve, reject
from support_desk.shop.team import SAMPLES
from support_desk.testing import sample_desk
from support_desk.web import reset
from workshop.errors import WorkshopError
from workshop.models import practice
from workshop.models.factory import in_process_model
from workshop.models.recording import FORMAT
from workshop.models.reply import Call, Reply
from workshop.models.request import Json, texts_from
from workshop.settings import PRACTICE, home
from workshop.system.desk import configured_model

SHIPPED = Path(__file__).with_suffix(".jsonl")
"""The course's own recording, which plays unless the user has made one."""


def recording_path() -> Path:
    return home("desk") / "samples.jsonl"


async def record_samples(report: Callable[[str], None]) -> None:
    """Each sample once, and again with a rejection if it asks for approval.

    An earlier recording is replaced only if every model call succeeds.
    """
    (draft := recording_path().with_suffix(".draft")).unlink(missing_ok=True)
    os.environ["WORKSHOP_RECORD"] = str(draft)
    async with sample_desk(configured_model()) as desk:
        for customer, text in [(name, text) for name in SAMPLES for text in SAMPLES[name]]:
            for staff in (approve, reject):
                await reset(desk)
                answer = await Client(desk).say(customer, text, staff)
                if failed := desk.db.run(
                    "SELECT * FROM spans WHERE name = 'chat' AND model IS NULL"
                ):
                    raise WorkshopError(f"Nothing was recorded. {failed[0]['output']}")
                report(f"{customer}: {text}\n    {answer}")
                if not desk.db.run("SELECT 1 FROM approvals"):
                    break
    draft.replace(recording_path())


def recorded_or_practice(path: Path) -> BaseChatModel:
    """Plays a recorded reply only to the very request that had it. The practice model has the rest."""
    try:
        entries = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        replies = {
            _key(**entry["request"], results=entry["results"]): (
                f"{entry['model']}, recorded",
                Reply(entry["text"], tuple(Call(**call) for call in entry["calls"])),
            )
            for entry in entries
            if entry["format"] == FORMAT
        }
    except (ValueError, KeyError, TypeError):
        raise WorkshopError(f"{path} is damaged. Delete it, or run: workshop desk record") from None

    def respond(request: Json) -> tuple[str, Reply]:
        messages = request["messages"]
        tools = [tool["function"]["name"] for tool in request.get("tools") or []]
        asked = (texts_from(messages, "system", "developer"), tools, texts_from(messages, "user"))
        results = texts_from(messages, "tool")
        last_call = max((i for i, m in enumerate(messages) if m["role"] != "tool"), default=0)
        turn = len(texts_from(messages, "assistant"))
        if found := replies.get(_key(*asked, turn, texts_from(messages[last_call:], "tool"))):
            return found
        if results and _key(*asked, 0, []) in replies:
            # The run has left the recording, as after an edit. A new plan would repeat its calls.
            return PRACTICE, Reply(results[-1])
        return practice.respond(request)

    return in_process_model(PRACTICE, respond)


def _key(
    system: list[str], tools: list[str], user: list[str], turn: int, results: list[str]
) -> str:
    return json.dumps([system, sorted(tools), user, turn, sorted(results)])
