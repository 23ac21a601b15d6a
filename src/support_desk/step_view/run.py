"""A run, as a tree of spans."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any


@dataclass
class Step:
    """One span. `end` is None while it runs, or if its process was killed.

    `kind` is "run", "model", "tool", "call" (to another process) or "server" (its other end).
    """

    id: str
    parent: str | None
    name: str
    kind: str
    protocol: str = ""
    process: str = ""
    pid: int = 0
    input: str = ""
    output: str = ""
    tokens_in: int = 0
    tokens_out: int = 0
    failed: bool = False
    start: float = 0
    end: float | None = None
    details: dict[str, Any] = field(default_factory=dict, repr=False)
    """What is too big for a span's attributes. Each key is optional.

    prompt      {"messages", "tools", "response_format"}, in the form of chat completions
    request     the body that the model's provider was sent
    reply       {"model", "text", "calls": [{"name", "args"}]}
    template    the lines of the prompt after the chat template
    odds        for each token of the reply, [its text, [[a text, its probability], ...]]
    wire        [{"at", "protocol", "peer", "sent", "message"}]
    handshake   the same, for messages that set up a connection
    pauses      [{"at", "question"} or {"at", "answer"}]
    about       of a run: labels and their texts
    what_if     of a run that branches from another: {"step", "change", "of": its position}
    replayed    true if it was copied from that other run
    edited      true if it was, but with a new output
    """
    children: list["Step"] = field(default_factory=list, repr=False)

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()


def as_tree(steps: Iterable[Step]) -> Step:
    """Joins steps to their parents. One whose parent was lost goes under the root."""
    by_id = {step.id: step for step in steps}
    [root] = [step for step in by_id.values() if step.parent is None]
    for step in sorted(by_id.values(), key=lambda step: step.start):
        if step is not root:
            by_id.get(step.parent or "", root).children.append(step)
    return root


def in_steady_order(steps: list[Step]) -> list[Step]:
    """The calls of one turn start in any order, so they are sorted."""
    turns = groupby(steps, lambda step: step.kind in ("tool", "call"))
    return [
        step
        for are_calls, turn in turns
        for step in (sorted(turn, key=lambda call: (call.name, call.input)) if are_calls else turn)
    ]
