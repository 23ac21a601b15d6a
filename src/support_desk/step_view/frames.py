"""A run as a numbered list: each model call, tool, message and interrupt is one frame.

The view calls a frame a step. Calls that ran side by side are listed one after the other.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from support_desk.step_view.run import Step, in_steady_order

MODEL, TOOLS, PERSON = "model", "tools", "person"
UNNAMED = "in all"


@dataclass
class Frame:
    step: Step = field(repr=False)
    kind: str
    """One of "text", "model", "tool", "MCP", "A2A" or "interrupt"."""
    title: str
    owner: str
    """The process that acts, or that asks."""
    other: str = ""
    """The other end of the hop: a process, or the owner's own model, tools or person."""
    outward: bool = True
    failed: bool = False
    shown: dict[str, Any] = field(default_factory=dict, repr=False)


def frames_of(root: Step) -> list[Frame]:
    frames = [Frame(root, "text", "the request", root.process, shown={"text": root.input})]
    frames = frames[: bool(root.input)] + list(_inside(root, root.process))
    if root.output:
        title, shown = "it failed" if root.failed else "the answer", {"text": root.output}
        frames.append(Frame(root, "text", title, root.process, failed=root.failed, shown=shown))
    places, names = _places(root)
    for frame in frames:
        if frame.step.kind == "server" and frame.kind == "tool":
            frame.owner = places.get(frame.step.parent or "", frame.owner)
            frame.other = places[frame.step.id]
        else:
            frame.owner = places[frame.step.id]
            frame.other = names.get((frame.owner, frame.other), frame.other)
    return frames


def _places(root: Step) -> tuple[dict[str, str], dict[tuple[str, str], str]]:
    """The box of the diagram for each step's id, and for each client's name for a server."""
    places, names = {root.id: root.process}, {}
    for step in root.walk():
        peer = next((entry["peer"] for entry in step.details.get("wire", [])), "")
        for child in step.children:
            places[child.id] = places[step.id] if child.process == step.process else child.process
            if peer and (step.kind, child.kind) == ("call", "server"):
                if child.process == step.process:  # a server in a thread still gets its own box
                    places[child.id] = peer
                names[places[step.id], peer] = places[child.id]
    return places, names


def _frames(step: Step, caller: str) -> Iterator[Frame]:
    if step.kind in ("model", "call"):
        yield from _messages(step, "handshake")
    if step.kind == "model":
        yield _model(step)
    elif step.kind == "call":
        yield from _call(step)
    else:
        yield from _inside(step, step.process)
        if step.kind == "tool" and "pauses" not in step.details:
            yield _tool(step, step.process, TOOLS)
        elif step.protocol == "MCP":
            yield _tool(step, caller, step.process)


def _inside(step: Step, process: str) -> Iterator[Frame]:
    """A step's children, with its own messages and interrupts between them."""
    own = [*_messages(step, "handshake"), *_messages(step, "wire"), *_pauses(step)]
    own.sort(key=lambda frame: frame.shown["at"])
    for child in in_steady_order(step.children):
        while own and own[0].shown["at"] <= child.start:
            yield own.pop(0)
        yield from _frames(child, process)
    yield from own


def _call(step: Step) -> Iterator[Frame]:
    # A stream's events race with the server's work, so they are placed by what they say.
    messages = list(_messages(step, "wire"))
    opening = len(list(takewhile(opens_a_call, step.details.get("wire", []))))
    yield from messages[:opening]
    for child in step.children:
        yield from _frames(child, step.process)
    if replies := messages[opening:]:
        replies[-1].shown["result"] = step.output
        replies[-1].failed |= step.failed
        yield from replies
    else:
        yield _tool(step, step.process, messages[0].other if messages else TOOLS)
    yield from _pauses(step)


def opens_a_call(entry: dict[str, Any]) -> bool:
    """Whether a message is a request, or an event that comes before the server's work."""
    message = entry["message"] if isinstance(entry["message"], dict) else {}
    return bool(entry["sent"]) or _title(message, "") in ("task submitted", "task working")


def _model(step: Step) -> Frame:
    reply = step.details.get("reply")
    if reply and not step.failed:
        asked = ", ".join(str(call["name"]) for call in reply["calls"])
        title = f"model asks for {asked}" if asked else "model answers"
    else:
        title = "model call failed" if step.failed else "model call"
    keys = ("prompt", "request", "reply", "template", "odds")
    shown = {key: step.details[key] for key in keys if key in step.details}
    shown |= {"model": (reply or {}).get("model") or step.name, "agent": step.parent}
    shown["tokens"] = [step.tokens_in, step.tokens_out]
    if "prompt" not in shown:
        shown["input"] = step.input
    if step.failed or not reply:
        shown["output"] = step.output
    return Frame(step, "model", title, step.process, MODEL, failed=step.failed, shown=shown)


def _tool(step: Step, owner: str, other: str) -> Frame:
    outcome = "did not finish" if step.end is None else "returns"
    title = f"{step.name} {'fails' if step.failed else outcome}"
    shown = {"tool": step.name, "arguments": _json_or_text(step.input), "result": step.output}
    return Frame(step, "tool", title, owner, other, failed=step.failed, shown=shown)


def _pauses(step: Step) -> Iterator[Frame]:
    for pause in step.details.get("pauses", []):
        asks = "question" in pause
        title = "asks a person" if asks else "the person answers"
        yield Frame(step, "interrupt", title, step.process, PERSON, asks, shown=dict(pause))


def _messages(step: Step, key: str) -> Iterator[Frame]:
    methods: dict[tuple[str, str], str] = {}
    for entry in step.details.get(key, []):
        message = entry["message"] if isinstance(entry["message"], dict) else {}
        asked = entry["peer"], str(message.get("id"))
        if "method" in message:
            methods[asked] = message["method"]
        result = message.get("result") if isinstance(message.get("result"), dict) else None
        failed = bool({"error", "HTTP"} & message.keys() or (result or {}).get("isError"))
        title = _title(message, methods.get(asked, "the request"))
        shown = {"at": entry["at"], "message": entry["message"], "handshake": key == "handshake"}
        ends = step.process, entry["peer"], entry["sent"]
        yield Frame(step, entry["protocol"], title, *ends, failed, shown)


def _title(message: dict[str, Any], answers: str) -> str:
    if "GET" in message:
        return "fetches the card"
    if "method" in message:
        return f"{message['method']} {_at(message, 'params', 'name') or ''}".strip()
    if "skills" in message:
        return "the card"
    if "HTTP" in message:
        return f"HTTP {message['HTTP']}"
    if "result" not in message:
        return f"error for {answers}"
    for event in ("task", "statusUpdate"):
        if state := _at(message, "result", event, "status", "state"):
            said = _at(message, "result", event, "status", "message")
            state = str(state).removeprefix("TASK_STATE_").lower().replace("_", " ")
            return f"task {state}{', with a message' if said else ''}"
    return "an artifact" if _at(message, "result", "artifactUpdate") else f"result of {answers}"


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
