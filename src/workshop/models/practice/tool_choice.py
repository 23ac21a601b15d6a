"""Choosing a tool for a step, from nothing but names, descriptions and schemas."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from workshop.models.practice.arguments import fill, is_number, options, require_readable
from workshop.models.practice.arithmetic import OPERATIONS
from workshop.models.practice.steps import NUMBER, Step, UnsupportedStep
from workshop.models.practice.words import (
    CHANGES,
    FILLER,
    OPENERS,
    VAGUE,
    concept,
    concepts,
    tokens,
)
from workshop.models.request import Json

_WHOLE_STEP_FIELDS = {"task", "request", "question", "query", "prompt", "problem"}
_ONLY_READS = re.compile(
    r"(?:the|an?|returns? the|(?:get|show|list|find|look|fetch|search|read|tell|say|count|"
    r"calculate|compute|convert)s?|checks?(?! in\b| out\b)|current)\b",
    re.I,
)


@dataclass
class Tool:
    name: str
    description: str
    schema: Json

    @property
    def about(self) -> str:
        return f"{self.name} {self.description}"

    @cached_property
    def words(self) -> list[str]:
        return concepts(self.about)

    @cached_property
    def leading_words(self) -> set[str]:
        """The name and the description's first word, which say most about what a tool does."""
        return {*concepts(self.name), *concepts(self.description)[:1]}

    @property
    def changes_things(self) -> bool:
        return bool(self.leading_words & CHANGES)

    @property
    def required(self) -> dict[str, Json]:
        return {name: self.schema["properties"][name] for name in self.schema.get("required", [])}

    @property
    def text_field(self) -> str | None:
        """The field's name, if one piece of text is all that the tool needs."""
        kinds = [options(field).get("type") for field in self.required.values()]
        return next(iter(self.required)) if kinds == ["string"] else None

    @property
    def takes_whole_steps(self) -> bool:
        return self.text_field in _WHOLE_STEP_FIELDS

    @property
    def takes_two_numbers(self) -> bool:
        return [is_number(field) for field in self.required.values()] == [True, True]

    def score(self, asked: list[str]) -> tuple[int, float]:
        """Shared words first; their order settles a tie, as between A-to-B and B-to-A."""
        shared = set(asked) & set(self.words)
        likeness = SequenceMatcher(None, asked, self.words).ratio()
        return len(shared) + len(shared & self.leading_words), likeness


def for_operation(operation: str, tools: list[Tool]) -> Tool | None:
    fitting = [tool for tool in tools if operation in tool.words and tool.takes_two_numbers]
    return max(fitting, key=lambda tool: tool.score([operation]), default=None)


def for_expression(operations: list[str], tools: list[Tool]) -> Tool | None:
    """A calculator or a specialist: something that takes the arithmetic as text."""
    fitting = [
        tool
        for tool in tools
        if tool.text_field
        and not tool.changes_things
        and ("math" in tool.words or tool.takes_whole_steps and set(operations) <= set(tool.words))
    ]
    return max(fitting, key=lambda tool: tool.score(["math", *operations]), default=None)


def for_step(step: Step, tools: list[Tool], only_step: bool) -> tuple[Tool, Json]:
    asked = concepts(step.text)
    fitting = [tool for tool in tools if _fits(tool, step, set(asked))]
    fitting.sort(key=lambda tool: tool.score(asked), reverse=True)
    reasons = []
    for tool in fitting:
        if tool.score(asked)[0] < fitting[0].score(asked)[0]:
            break
        try:
            if tool.takes_whole_steps:
                _require_delegable(tool, step, only_step)
                return tool, {str(tool.text_field): str(step)}
            args = fill(tool.schema, step, tool.about, saves="save" in tool.leading_words)
            _require_command(tool, step)
            return tool, args
        except UnsupportedStep as reason:
            reasons.append(f"{tool.name} looks right, but {reason}")
    raise UnsupportedStep(reasons[0] if reasons else no_tool(tools))


def _require_command(tool: Tool, step: Step) -> None:
    """A question about an action must not cause it, so a tool that may act needs an imperative."""
    described = tokens(tool.description)
    if _ONLY_READS.match(tool.description.strip()) or _ONLY_READS.match(
        " ".join(tokens(tool.name))
    ):
        return
    if (first := _first_word(step)) in OPENERS and first in described[1:2]:  # "Track where…"
        return
    action = [word for word in concepts(tool.description) if word not in VAGUE][:1]
    fields = concepts(" ".join(tool.schema.get("properties", {})))
    verbs = {*tool.leading_words, *action} - set(fields)
    if concept(first) not in verbs or _is_inflected(first):
        raise UnsupportedStep("I use it only for a command that starts with its action")


def _require_delegable(tool: Tool, step: Step, only_step: bool) -> None:
    """The specialist's own tools are not known here, so its description must cover the step."""
    if only_step and tool.text_field in ("question", "query"):
        return  # The whole request is the value that is looked up, so no word is left over.
    about = f"{tool.about} {json.dumps(tool.schema, ensure_ascii=False)}"
    require_readable(step, about, unquoted_text=only_step or "text" in tool.words)
    if only_step:
        return
    # Other steps would have run by the time the specialist refused this one.
    first = _first_word(step)
    is_command = concept(first) in tool.words and not _is_inflected(first)
    if not is_command or re.search(rf",|\band\b|\d {NUMBER}|^\w+ {NUMBER} (?:on|of)\b", step.text):
        raise UnsupportedStep("I am not sure that it can read this step. Ask for it on its own")


def _first_word(step: Step) -> str:
    return tokens(re.sub(r"^how (?=many)", "", step.text, flags=re.I))[0]


def _is_inflected(word: str) -> bool:
    return bool(re.search(r"\w{3}(?:ed|ing|[^su]s)$", word))


def no_tool(tools: list[Tool]) -> str:
    return "none of my tools fits it" if tools else "I was given no tools"


def _fits(tool: Tool, step: Step, asked: set[str]) -> bool:
    shared = asked & set(tool.words) - VAGUE
    if not shared:
        return False
    if tool.takes_two_numbers and shared <= set(OPERATIONS.values()):
        # The step did not read as arithmetic, so a stray "times" is not enough to go on.
        reorders = {"into", "in", "from"} & set(tokens(step.text))
        return not reorders and asked <= {*tool.words, *map(concept, OPENERS)}
    verb = tokens(step.text)[0]
    if shared == {concept(verb)} and not tool.schema.get("properties"):
        # Sharing the verb is not enough: a tool that lists one thing cannot list another.
        return asked - VAGUE == shared
    return verb in OPENERS | FILLER or concept(verb) in shared or len(shared) > 1
