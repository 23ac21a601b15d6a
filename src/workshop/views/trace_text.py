"""A trace as an indented tree."""

import json
from collections.abc import Iterator

from support_desk.step_view.run import in_steady_order
from workshop.errors import shortened
from workshop.models.message_text import signature
from workshop.tracing.collect import Step


def brief(text: str, most: int = 60) -> str:
    """One short line, with nothing in it that a terminal would act on."""
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return shortened(line, most)


def asked(step: Step) -> str:
    try:
        arguments = json.loads(step.input)
    except ValueError:
        arguments = None
    return signature(step.name, arguments if isinstance(arguments, dict) else {"task": step.input})


def badge(step: Step) -> str:
    return step.protocol if step.kind == "call" else {"server": "in"}.get(step.kind, step.kind)


def title(step: Step) -> str:
    if step.kind == "model":
        return f"({step.name})"
    if step.kind == "server":
        return step.process
    return brief(asked(step), 70) if step.kind in ("tool", "call") else step.name


def outcome(step: Step) -> str:
    if step.end is None:
        return "(not finished)"
    if step.kind == "model" and not step.failed:
        lines = step.output.splitlines()
        calls = [line[6:].partition("(")[0] for line in lines if line.startswith("calls ")]
        return f"asks for {', '.join(calls)}" if calls else "answers"
    shown = step.failed or step.kind in ("tool", "call")
    return f"{'✗' if step.failed else '→'} {brief(step.output)}" if shown else ""


def branches(step: Step, lead: str = "", rest: str = "") -> Iterator[tuple[str, Step]]:
    """Each step, with the lines that join it to its parent."""
    yield lead, step
    children = in_steady_order(step.children)
    for child in children:
        joint, under = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        yield from branches(child, rest + joint, rest + under)


def tree_text(root: Step) -> str:
    lines = [
        f"{lead}{'' if step is root else badge(step)} {title(step)} {outcome(step)}"
        for lead, step in branches(root)
    ]
    return "\n".join(line.rstrip() for line in lines).strip()
