"""The desk's sample messages: recording a real model on them, and playing that with no key."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from support_desk.client import Client, approve
from support_desk.demo import reset
from support_desk.shop.team import SAMPLES
from support_desk.testing import sample_desk
from workshop.errors import WorkshopError
from workshop.models import practice
from workshop.models.factory import in_process_model
from workshop.models.recording import Recording
from workshop.models.reply import Reply
from workshop.models.request import Json, tool_results
from workshop.settings import PRACTICE, home
from workshop.system.desk import configured_model


def recording_path() -> Path:
    """The user's own recording, whose replies take the place of the course's."""
    return home("desk") / "samples.jsonl"


async def play_samples(report: Callable[[str], None]) -> None:
    """Send each sample to a desk on the configured model. Raises if a model call fails."""
    async with sample_desk(configured_model()) as desk:
        for customer, text in [(name, text) for name in SAMPLES for text in SAMPLES[name]]:
            await reset(desk)
            answer = await Client(desk).say(customer, text, approve)
            if failed := desk.db.run("SELECT * FROM spans WHERE name = 'chat' AND model IS NULL"):
                raise WorkshopError(f"Nothing was recorded. {failed[0]['output']}")
            report(f"{customer}: {text}\n    {answer}")


async def record_samples(report: Callable[[str], None]) -> None:
    """An earlier recording is replaced only if every model call succeeds."""
    (draft := recording_path().with_suffix(".draft")).unlink(missing_ok=True)
    os.environ["WORKSHOP_RECORD"] = str(draft)
    await play_samples(report)
    draft.replace(recording_path())


async def warm_up(model: BaseChatModel) -> None:
    """Have a local model read each agent's prompt into its cache, on a desk that is thrown away."""
    async with sample_desk(model) as desk:
        await Client(desk).say("ada", "Track order 1005, and refund order 1001.")


def recorded_or_practice() -> BaseChatModel:
    """Plays a recorded reply only to the very request that had it. The practice model has the rest."""
    recording = Recording.of_course(*filter(Path.exists, [recording_path()]))

    def respond(request: Json) -> tuple[str, Reply]:
        if found := recording.exact(request):
            return found
        if results := tool_results(request["messages"]):
            opening = [m for m in request["messages"] if m["role"] not in ("assistant", "tool")]
            _, own = practice.respond({**request, "messages": opening})
            if results[0].call not in own.calls:
                # The run has left the recording, as after an edit. A new plan would repeat its calls.
                return PRACTICE, Reply(results[-1].text)
        return practice.respond(request)

    return in_process_model(PRACTICE, respond)


if __name__ == "__main__":
    asyncio.run(play_samples(print))
