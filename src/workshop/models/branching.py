"""`what_if`: change one thing in a finished run, and go on from there.

It needs nothing but the run. The agent at that step goes on as module 01's plain loop, from the
request that was recorded. If it is a specialist, its answer then goes to its caller, which goes on
in the same way. An agent's own graph and middleware do not run.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, cast
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import ToolCall, ToolMessage, convert_to_messages
from langchain_core.tools import BaseTool

from support_desk.step_view.frames import frames_of, opens_a_call
from support_desk.step_view.run import Step
from workshop.errors import WorkshopError, describe
from workshop.models.factory import chat_model
from workshop.models.message_text import signature, text_of
from workshop.models.request import Json, parse_arguments
from workshop.tracing.collect import trace
from workshop.tracing.runs import Run

MAX_MODEL_CALLS = 12
"""For each agent."""


async def what_if(
    run: Run,
    step: int,
    *,
    system: str | None = None,
    descriptions: Mapping[str, str] | None = None,
    result: str | None = None,
    tools: Sequence[BaseTool] = (),
    model: BaseChatModel | None = None,
) -> Run:
    """A new run that is the same before `step`, which is numbered as in the step view.

    At a model call, change its `system` prompt or its tools' `descriptions`, by name. At a step
    that shows a result, change the `result`. A call that was made before that step is never made
    again. A new call runs only if its tool is among `tools`; otherwise the new run ends there.
    """
    frames = frames_of(run.root)
    if not 1 <= step <= len(frames):
        raise WorkshopError(f"This run has steps 1 to {len(frames)}, and no step {step}.")
    frame = frames[step - 1]
    if (result is None) == (system is None and not descriptions):
        raise WorkshopError("Change either a result, or a system prompt and descriptions.")
    if ("prompt" if result is None else "result") not in frame.shown:
        wanted = "a model call" if result is None else "a step with a result"
        raise WorkshopError(f"Step {step} is “{frame.title}”. This change needs {wanted}.")
    branch = _Branch(run.root, model or chat_model(), tools)
    if result is None:
        prompt = _edited(frame.step.details["prompt"], system, descriptions or {})
        changes = ["the system prompt"] * (system is not None)
        changes += [f"the description of {name}" for name in descriptions or {}]
        await branch.from_model_call(frame.step, prompt)
    else:
        changes = [f"the result of {frame.step.name}"]
        await branch.from_result(frame.step, result)
    change = f"{' and '.join(changes)} {'were' if changes[1:] else 'was'} different"
    branch.root.details["what_if"] = {"step": step, "change": change}
    return Run(branch.root, run)


def _edited(prompt: Json, system: str | None, descriptions: Mapping[str, str]) -> Json:
    messages, tools = prompt["messages"], prompt.get("tools", [])
    names = [tool["function"]["name"] for tool in tools]
    if unknown := descriptions.keys() - set(names):
        known = ", ".join(names) or "none"
        raise WorkshopError(f"That model call has no tool {unknown.pop()}. Its tools: {known}.")
    if system is not None:
        has_one = messages[0]["role"] in ("system", "developer")
        messages = [{"role": "system", "content": system}, *messages[has_one:]]
    tools = [
        tool | {"function": tool["function"] | {"description": descriptions[name]}}
        if name in descriptions
        else tool
        for name, tool in zip(names, tools, strict=True)
    ]
    return prompt | {"messages": messages, "tools": tools}


class _Stopped(Exception):
    """The new run cannot go on. It is kept as far as it got."""


class _Branch:
    def __init__(self, original: Step, model: BaseChatModel, tools: Sequence[BaseTool]) -> None:
        self.model, self.tools = model, {tool.name: tool for tool in tools}
        self.root = _replayed(original)
        self.root.output, self.root.failed = "", False
        # A branch of a branch has steps from several traces and files, whose ids may clash.
        for number, step in enumerate(self.root.walk()):
            step.id = str(number)
            for child in step.children:
                child.parent = step.id
        self.copies = dict(zip(map(id, original.walk()), self.root.walk(), strict=True))
        self.parents = {child.id: step for step in self.root.walk() for child in step.children}
        self.ends = {step.id: step.end or float("inf") for step in self.root.walk()}
        self.gives_answer = bool(original.output)
        self.later: list[Step] = []
        """The original's calls from the changed step on."""
        self.has_made_a_new_call = False

    async def from_model_call(self, call: Step, prompt: Json) -> None:
        await self._go_on(self.copies[id(call)], prompt)

    async def from_result(self, step: Step, result: str) -> None:
        if not (found := self._reader_of(self.copies[id(step)], result)):
            raise WorkshopError(
                f"No model read the result of {step.name}, so nothing would change."
            )
        await self._go_on(*found)

    def _reader_of(self, step: Step, result: str) -> tuple[Step, Json] | None:
        """The model call that was sent this step's result, and its prompt with the new result."""
        changed = [step]
        while parent := self.parents.get(step.id):
            for call in parent.children:
                if call.kind == "model" and call.start > step.start and "prompt" in call.details:
                    prompt = _with_result(call.details["prompt"], step, result)
                    for each in changed if prompt else []:
                        each.output, each.failed = result, False
                        each.details["edited"] = True
                    return (call, prompt) if prompt else None
            if parent.kind == "server":  # that agent's own code took the result
                return None
            changed.append(step := parent)
        return None

    async def _go_on(self, call: Step, prompt: Json) -> None:
        """Run the agent again from this call of its model, and then each agent above it."""
        try:
            while True:
                agent = self.parents[call.id]
                self._cut(agent, call.start)
                answer = await self._loop(agent, call, prompt)
                if agent is self.root:
                    self.root.output = answer * self.gives_answer
                    return
                agent.output, agent.failed = answer, False
                asker = self.parents[agent.id] if agent.kind == "server" else agent
                if not (found := self._reader_of(asker if asker.kind == "call" else agent, answer)):
                    raise _Stopped(f"No model read this agent's answer, which is now: {answer}")
                call, prompt = found
        except _Stopped as stopped:
            while parent := self.parents.get(agent.id):
                self._cut(parent, self.ends[agent.id])
                agent = parent
            self.root.output = f"The new run ends here. {stopped}"
        finally:
            self.root.end = max(step.end or step.start for step in self.root.walk())

    def _cut(self, agent: Step, time: float) -> None:
        """Remove all that the agent did from that time on."""
        self.later += [step for step in agent.children if step.start >= time]
        agent.children = [step for step in agent.children if step.start < time]
        for key in agent.details.keys() & {"wire", "pauses"}:
            agent.details[key] = [entry for entry in agent.details[key] if entry["at"] < time]
        if (asker := self.parents.get(agent.id)) and asker.kind == "call":
            # The task's last events carry the old answer. Its request and first events stay.
            events = asker.details.get("wire", [])
            asker.details["wire"] = list(takewhile(opens_a_call, events))

    async def _loop(self, agent: Step, first: Step, prompt: Json) -> str:
        messages, model = convert_to_messages(prompt["messages"]), cast(Any, self.model)
        if prompt.get("tools"):
            model = model.bind_tools(prompt["tools"])
        if "response_format" in prompt:
            model = model.bind(response_format=prompt["response_format"])
        handshake = first.details.get("handshake", [])
        for _ in range(MAX_MODEL_CALLS):
            with trace() as asking:
                reply = await model.ainvoke(messages)
            for step in self._add(agent, first.process, asking.root.children):
                step.details["handshake"], handshake = handshake, []
            messages.append(reply)
            if not reply.tool_calls:
                return str(reply.text)
            for call in reply.tool_calls:
                text = await self._result(agent, first.process, call)
                messages.append(ToolMessage(text, tool_call_id=call["id"]))
        raise _Stopped(f"The model was still calling tools after {MAX_MODEL_CALLS} turns.")

    async def _result(self, agent: Step, process: str, call: ToolCall) -> str:
        # After a new call, which may have been a write, a later result may be out of date.
        known = [step for step in self.root.walk() if step.details.get("replayed")]
        known += [] if self.has_made_a_new_call else self.later
        for step in known:
            if _is_call(step, call["name"], call["args"]) and step.end is not None:
                self._add(agent, process, [_replayed(step)])
                return step.output
        if not (tool := self.tools.get(call["name"])):
            raise _Stopped(
                f"The model asked for {signature(call['name'], call['args'])}, which has no "
                "recorded result, and that tool is not here to be run."
            )
        self.has_made_a_new_call = True
        with trace() as running:
            try:
                text = text_of(await tool.ainvoke(call))
            except Exception as error:
                text = f"Error: {describe(error)}"
        self._add(agent, process, running.root.children)
        return text

    def _add(self, agent: Step, process: str, steps: list[Step]) -> list[Step]:
        """Put steps at the end of the agent's, as if its own process had made them just then."""
        for new in steps:
            last = max((step.end or step.start for step in agent.children), default=agent.start)
            shift = last + 1e-3 - new.start
            here = new.process if new.kind != "server" else None
            for step in new.walk():
                step.id = uuid4().hex  # a call may be replayed twice
                for child in step.children:
                    child.parent = step.id
                step.start, step.end = step.start + shift, step.end and step.end + shift
                step.process = process if step.process == here else step.process
                if not step.details.get("replayed"):  # the run has shown its connections already
                    step.details.pop("handshake", None)
            new.parent = agent.id
            agent.children.append(new)
        return steps


def _replayed(step: Step) -> Step:
    children = [_replayed(child) for child in step.children]
    return replace(step, details=step.details | {"replayed": True}, children=children)


def _is_call(step: Step, name: str, args: Any) -> bool:
    is_tool = step.kind in ("tool", "call") or step.protocol == "MCP"
    return is_tool and step.name == name and parse_arguments(step.input) == args


def _with_result(prompt: Json, step: Step, result: str) -> Json | None:
    """The prompt with another result for the step's call, if its latest turn had that call."""
    messages = prompt["messages"]
    asked: list[Json] = next(
        (m["tool_calls"] for m in reversed(messages) if m.get("tool_calls")), []
    )
    named = [call for call in asked if call["function"]["name"] == step.name]
    exact = [
        c for c in named if _is_call(step, step.name, parse_arguments(c["function"]["arguments"]))
    ]
    if not (calls := exact or named):
        return None
    # Some servers number their calls afresh in each turn, so only the last such id counts.
    ids = [message.get("tool_call_id") for message in messages]
    if calls[0]["id"] not in ids:
        return None
    index = len(ids) - 1 - ids[::-1].index(calls[0]["id"])
    edited = messages[index] | {"content": result}
    return prompt | {"messages": [*messages[:index], edited, *messages[index + 1 :]]}
