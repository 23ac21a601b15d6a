"""Working through a request's steps with the tool results so far.

Nothing is kept between requests. Each time, the steps are followed from the start: a call
that the conversation has answered gives its result, and the others are asked for.
"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from workshop.models.practice import arithmetic, tool_choice
from workshop.models.practice.steps import NUMBER, REFERENCE, SLOT, Step, UnsupportedStep, split
from workshop.models.practice.tool_choice import Tool
from workshop.models.reply import Call
from workshop.models.request import Json, Result

ABOUT_ME = "(I am the practice model, not an LLM. For a real one, set WORKSHOP_MODEL in .env.)"

Action = Callable[[], str | None]
"""Carries out a step. Gives its result, or None while it waits for a tool."""

_FAILURE = re.compile(r"(?i:error:)|(Error|I could not|I cannot) \w")


class _ToolFailed(Exception):
    """A tool reported an error."""


@dataclass
class Outcome:
    step: Step
    result: str | None = None
    problem: str | None = None
    unsupported: bool = False


@dataclass
class Plan:
    tools: list[Tool]
    unread: list[Result]
    said_by_user: list[str]
    last_answer: str | None
    calls: list[Call] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    refused_whole: bool = False
    """Steps that could be read were left undone, because another could not."""
    _paused: bool = False
    _calculated: dict[str, str | None] = field(default_factory=dict)

    def follow(self, request: str) -> None:
        """Fill `outcomes`, and `calls` with whatever can be asked for now."""
        steps = split(request)
        self.outcomes = self._refusals(steps)
        if self.outcomes:
            return
        for step in steps:
            if self._paused or step.follows and self.calls:
                return
            outcome = Outcome(step)
            try:
                outcome.result = self._do(step, only_step=len(steps) == 1)
            except UnsupportedStep as problem:
                outcome.problem, outcome.unsupported = str(problem), True
            except _ToolFailed as problem:
                outcome.problem = str(problem)
            self.outcomes.append(outcome)
            # A specialist that runs this model may refuse a step too.
            self._paused |= outcome.unsupported or ABOUT_ME in (outcome.problem or "")

    def _refusals(self, steps: list[Step]) -> list[Outcome]:
        """Every step is read before any is run, because an unread one may cancel the others."""
        refusals = []
        results: list[str | None] = []
        for step in steps:
            try:
                self._read(self._resolved(step, results), only_step=len(steps) == 1)
                results.append("1")  # A number can stand in for any result, since it is text too.
            except (UnsupportedStep, _ToolFailed) as problem:
                refusals.append(Outcome(step, problem=str(problem), unsupported=True))
                results.append(None)
        self.refused_whole = 0 < len(refusals) < len(steps)
        return refusals

    def _do(self, step: Step, only_step: bool) -> str | None:
        if self.calls and REFERENCE.search(step.text):
            self._paused = True
            return None
        results = [outcome.result for outcome in self.outcomes]
        return self._read(self._resolved(step, results), only_step)()

    def _resolved(self, step: Step, results: Sequence[str | None]) -> Step:
        """The step with "it", "both" or the like replaced by the earlier results that it means."""
        if not (reference := REFERENCE.search(step.text)):
            return step
        count = 2 if "both" in reference[0].lower() else len(results) if reference[1] else 1
        if meant := results[-count:]:
            if None in meant:
                raise _ToolFailed("it needs a result that is missing")
            return step.with_results(reference, [result or "" for result in meant])
        if self.last_answer is None or ABOUT_ME in self.last_answer:
            raise UnsupportedStep(
                f'nothing earlier in this conversation tells me what "{reference[0]}" is'
            )
        return step.with_results(reference, [self.last_answer.rpartition(" → ")[2]])

    def _read(self, step: Step, only_step: bool) -> Action:
        if expression := arithmetic.parse(step):
            return self._calculation(expression, step)
        if reply := self._about_names(step):
            return lambda: reply
        return partial(self._call, *tool_choice.for_step(step, self.tools, only_step))

    def _about_names(self, step: Step) -> str | None:
        if name := _name_in(step):
            return f"Hello, {name}."
        if not re.fullmatch(r"what(?: is|['’]s) my name", step.text, re.I):
            return None
        names = [_name_in(earlier) for said in self.said_by_user for earlier in split(said)]
        if name := next(filter(None, reversed(names)), None):
            return f"Your name is {name}."
        return None if self.tools else "Nothing in this conversation tells me your name."

    def _calculation(self, expression: ast.BinOp, step: Step) -> Action:
        nodes = [node for node in ast.walk(expression) if isinstance(node, ast.BinOp)]
        operations = [arithmetic.OPERATIONS[type(node.op)] for node in nodes]
        found = {name: tool_choice.for_operation(name, self.tools) for name in operations}
        tools = {name: tool for name, tool in found.items() if tool}
        if len(tools) == len(found):
            return partial(self._evaluate, expression, tools)
        if tool := tool_choice.for_expression(operations, self.tools):
            text = str(step) if tool.takes_whole_steps else ast.unparse(expression)
            return partial(self._call, tool, {str(tool.text_field): text})
        missing = " or ".join(name for name in found if name not in tools)
        raise UnsupportedStep(
            f"I have no tool for {missing}" if self.tools else tool_choice.no_tool([])
        )

    def _evaluate(self, node: ast.expr, tools: dict[str, Tool]) -> str | None:
        if not isinstance(node, ast.BinOp):
            return ast.unparse(node)
        left, right = self._evaluate(node.left, tools), self._evaluate(node.right, tools)
        if left is None or right is None:
            return None
        tool = tools[arithmetic.OPERATIONS[type(node.op)]]
        numbers = map(arithmetic.to_number, (left, right))
        # A sum that comes up twice is asked for once, since agents refuse a repeated call.
        if (key := f"{tool.name} {left} {right}") not in self._calculated:
            self._calculated[key] = self._call(tool, dict(zip(tool.required, numbers, strict=True)))
        result = self._calculated[key]
        if result is not None and not re.fullmatch(NUMBER, result.strip()):
            raise _ToolFailed(f"{tool.name} gave no number: {result}")
        return result and str(arithmetic.to_number(result.strip()))

    def _call(self, tool: Tool, args: Json) -> str | None:
        wanted = Call(tool.name, args)
        for result in self.unread:
            if result.call == wanted:
                self.unread.remove(result)
                if _FAILURE.match(result.text):
                    raise _ToolFailed(result.text)
                return result.text
        # A tool that changes things runs alone, so that other steps see before or after it.
        self._paused = tool.changes_things
        if not (tool.changes_things and self.calls):
            self.calls.append(wanted)
        return None


def _name_in(step: Step) -> str | None:
    """The name in "My name is Ada": one word, capitalised words, or quoted text."""
    told = re.fullmatch(rf"(?i:my name is) (?:({SLOT})|([\w'’-]+(?: [A-Z][\w'’-]*)*))", step.text)
    return told and (step.value(told[1]) if told[1] else told[2])
