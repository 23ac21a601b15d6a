"""Working through a request's steps with the tool results so far.

Nothing is kept between requests. Each time, the steps are followed from the start: a call
that the conversation has answered gives its result, and the others are asked for.
"""

import ast
import re
from dataclasses import dataclass, field

from workshop.models.practice import arithmetic, tool_choice
from workshop.models.practice.steps import NUMBER, REFERENCE, Step, UnsupportedStep, split
from workshop.models.practice.tool_choice import Tool
from workshop.models.reply import Call
from workshop.models.request import Json, Result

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
    _paused: bool = False
    _calculated: dict[str, str | None] = field(default_factory=dict)

    def follow(self, request: str) -> None:
        """Fill `outcomes`, and `calls` with whatever can be asked for now."""
        for step in split(request):
            if self._paused or step.follows and self.calls:
                return
            outcome = Outcome(step)
            try:
                outcome.result = self._do(step)
            except (UnsupportedStep, _ToolFailed) as problem:
                outcome.problem, outcome.unsupported = (
                    str(problem),
                    isinstance(problem, UnsupportedStep),
                )
            self.outcomes.append(outcome)

    def _do(self, step: Step) -> str | None:
        """The step's result, or None while it waits for a tool."""
        if reference := REFERENCE.search(step.text):
            if self.calls:
                self._paused = True
                return None
            step = step.with_results(reference, self._referred_to(reference))
        if expression := arithmetic.parse(step):
            return self._calculate(expression, step)
        if remembered := self._small_talk(step):
            return remembered
        return self._call(*tool_choice.for_step(step, self.tools))

    def _referred_to(self, reference: re.Match[str]) -> list[str]:
        count = 2 if "both" in reference[0].lower() else len(self.outcomes) if reference[1] else 1
        meant = self.outcomes[-count:]
        if any(outcome.problem for outcome in meant):
            raise _ToolFailed("it needs a result that is missing")
        if meant:
            return [outcome.result or "" for outcome in meant]
        if self.last_answer is None:
            raise UnsupportedStep(
                f'nothing earlier in this conversation tells me what "{reference[0]}" is'
            )
        return [self.last_answer.rpartition(" → ")[2]]

    def _small_talk(self, step: Step) -> str | None:
        if told := re.fullmatch(r"my ([\w ]+?) is (.+)", str(step), re.I):
            return f"Noted: your {told[1]} is {told[2]}."
        if asked := re.fullmatch(r"what(?: is|['’]s) my ([\w ]+)", step.text, re.I):
            known = re.findall(
                rf"\bmy {asked[1]} is ([^.,?!\n]+)", "\n".join(self.said_by_user), re.I
            )
            if known:
                return f"Your {asked[1]} is {known[-1]}."
            if not self.tools:
                return f"Nothing in this conversation tells me your {asked[1]}."
        return None

    def _calculate(self, expression: ast.BinOp, step: Step) -> str | None:
        nodes = [node for node in ast.walk(expression) if isinstance(node, ast.BinOp)]
        operations = [arithmetic.OPERATIONS[type(node.op)] for node in nodes]
        found = {name: tool_choice.for_operation(name, self.tools) for name in operations}
        tools = {name: tool for name, tool in found.items() if tool}
        if len(tools) == len(found):
            return self._evaluate(expression, tools)
        if tool := tool_choice.for_expression(operations, self.tools):
            text = str(step) if tool.takes_whole_steps else ast.unparse(expression)
            return self._call(tool, {str(tool.text_field): text})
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
