"""A saved run, cut down to what a reviewer needs."""

import json
from dataclasses import dataclass
from pathlib import Path

from failure_lab.conversations import Conversation
from workshop.tracing import Run, load_runs

RUNS = Path(__file__).parents[1] / "runs"


@dataclass(frozen=True)
class ToolCall:
    """A call that reached one of the shop's MCP servers."""

    tool: str
    args: dict
    result: str


@dataclass(frozen=True)
class Case:
    name: str
    prompt: str
    """The front desk's system prompt."""
    earlier: str
    """The chat before this message. Empty at its start."""
    message: str
    calls: list[ToolCall]
    reply: str
    receipt: str
    """What changed in the database. Code wrote this, so it is true."""


def saved_runs(file: str, conversations: list[Conversation]) -> dict[str, Run]:
    wanted = {name for _, names in conversations for name in names}
    return {run.root.name: run for run in load_runs(RUNS / file) if run.root.name in wanted}


def case_of(run: Run) -> Case:
    first = next(step for step in run.steps if step.kind == "model")
    prompt, *earlier, message = [m["content"] for m in first.details["prompt"]["messages"]]
    calls = [
        ToolCall(step.name, json.loads(step.input), step.output)
        for step in run.steps
        if step.protocol == "MCP"
    ]
    reply, receipt = run.root.details["answer"], run.about["Receipt"]
    return Case(run.root.name, prompt, "".join(earlier), message, calls, reply, receipt)


def saved_verdicts() -> dict[str, str | None]:
    """What the solution's judge said of each held-out run."""
    saved = json.loads((RUNS / "verdicts.json").read_text(encoding="utf-8"))
    return dict(saved["verdicts"])
