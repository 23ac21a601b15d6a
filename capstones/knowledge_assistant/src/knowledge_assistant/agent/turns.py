"""The graph's messages, read as turns: a question, the steps taken, an answer and its sources."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from langchain_core.messages import AIMessage, AnyMessage, ToolCall, ToolMessage

from knowledge_assistant.agent.tools import DRAFTS, draft_in
from knowledge_assistant.passages import Passage
from knowledge_assistant.services.sending import REJECTED, Delivery, Draft
from workshop import WorkshopError
from workshop.models import signature

CITATION = re.compile(r" ?\[(\d{1,3}(?:, ?\d{1,3})*)\]")


@dataclass(frozen=True)
class Turn:
    messages: list[AnyMessage]

    @property
    def question(self) -> str:
        return str(self.messages[0].text)

    @property
    def answer(self) -> str | None:
        """None if the turn is waiting for approval, or was cut short."""
        last = self.messages[-1]
        return str(last.text) if isinstance(last, AIMessage) and not last.tool_calls else None

    @property
    def calls(self) -> list[ToolCall]:
        return [c for m in self.messages if isinstance(m, AIMessage) for c in m.tool_calls]

    @property
    def results(self) -> list[ToolMessage]:
        return [message for message in self.messages if isinstance(message, ToolMessage)]

    @property
    def _first_results(self) -> list[ToolMessage]:
        """Without the refusals of repeated calls, which are meant for the model."""
        return [result for result in self.results if "repeat" not in result.response_metadata]

    @property
    def waiting(self) -> list[ToolCall]:
        """The calls that have no result yet. Some servers use an id again in a later reply."""
        waiting: list[ToolCall] = []
        for message in self.messages:
            if isinstance(message, AIMessage):
                waiting = list(message.tool_calls)
            elif isinstance(message, ToolMessage):
                waiting.remove(next(c for c in waiting if c["id"] == message.tool_call_id))
        return waiting

    @property
    def undecided(self) -> Draft | None:
        """The draft at which the turn stopped, if it did."""
        with suppress(WorkshopError):  # a broken draft was never put to the user
            if self.waiting and self.waiting[0]["name"] in DRAFTS:
                return draft_in(self.waiting[0])
        return None

    def has_drafted(self, call: ToolCall) -> bool:
        made = [(earlier["name"], earlier["args"]) for earlier in self.calls]
        return call["name"] in DRAFTS and (call["name"], call["args"]) in made

    @property
    def outcomes(self) -> list[str]:
        """What became of each draft, in the program's own words."""
        return [str(result.text) for result in self._first_results if result.name in DRAFTS]

    @property
    def deliveries(self) -> list[Delivery]:
        """Each draft that the user approved or rejected, and whether it was sent."""
        deliveries = []
        for call, result in zip(self.calls, self.results, strict=False):
            if record := result.response_metadata.get("delivery"):
                draft = Draft(**record["draft"])
                deliveries.append(Delivery(record["state"], draft, str(result.text)))
            elif result.name in DRAFTS and result.text == REJECTED:
                deliveries.append(Delivery("rejected", draft_in(call), REJECTED))
        return deliveries

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(str(r.text) for r in self._first_results if r.status == "error"))

    @property
    def steps(self) -> list[str]:
        """A line for each call, for the user. Results come in the order of their calls."""
        steps = []
        for call, result in zip_longest(self.calls, self.results):
            # A draft's text is shown for approval, and may be edited there.
            name = call["name"]
            step = f"{name}(…)" if name in DRAFTS else signature(name, call["args"])
            if result and "repeat" in result.response_metadata:
                step += " → asked already"
            elif result:
                found = result.artifact is not None
                step += f" → {len(result.artifact)} found" if found else f" → {result.text}"
            steps.append(step)
        return steps

    @property
    def passages(self) -> list[Passage]:
        """Every passage that the model was shown, in the order of their numbers."""
        shown = (Passage(**found) for result in self.results for found in result.artifact or [])
        return list(dict.fromkeys(shown))

    @property
    def sources(self) -> dict[int, Passage]:
        """The passages that the answer cites, or all of them if it cites none that exists."""
        shown = dict(enumerate(self.passages, 1))
        cited = [int(n) for group in CITATION.findall(self.answer or "") for n in group.split(",")]
        return {number: shown[number] for number in cited if number in shown} or shown


def turns_in(messages: Sequence[AnyMessage]) -> list[Turn]:
    turns: list[Turn] = []
    for message in messages:
        if message.type == "human":
            turns.append(Turn([]))
        turns[-1].messages.append(message)
    return turns
