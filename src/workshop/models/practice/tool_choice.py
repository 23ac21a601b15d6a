"""Choosing a tool for a step, from nothing but names, descriptions and schemas."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from workshop.models.practice.arguments import fill, is_number, options
from workshop.models.practice.arithmetic import OPERATIONS
from workshop.models.practice.steps import Step, UnsupportedStep
from workshop.models.practice.words import (
    CHANGES,
    FILLER,
    LINKS,
    OPENERS,
    VAGUE,
    concept,
    concepts,
    tokens,
)
from workshop.models.request import Json

_WHOLE_STEP_FIELDS = {"task", "request", "question", "query", "prompt", "problem"}


@dataclass
class Tool:
    name: str
    description: str
    schema: Json

    @cached_property
    def words(self) -> list[str]:
        return concepts(f"{self.name} {self.description}")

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


def for_step(step: Step, tools: list[Tool]) -> tuple[Tool, Json]:
    asked = concepts(step.text)
    fitting = [tool for tool in tools if _fits(tool, step, set(asked))]
    fitting.sort(key=lambda tool: tool.score(asked), reverse=True)
    reasons = []
    for tool in fitting:
        if tool.score(asked)[0] < fitting[0].score(asked)[0]:
            break
        if tool.takes_whole_steps:
            return tool, {str(tool.text_field): str(step)}
        try:
            args = fill(tool.schema, step, set(tool.words), join=tool.changes_things)
            if tool.text_field:
                _require_every_word_read(tool, step, args)
            return tool, args
        except UnsupportedStep as reason:
            reasons.append(f"{tool.name} looks right, but {reason}")
    raise UnsupportedStep(reasons[0] if reasons else no_tool(tools))


def _require_every_word_read(tool: Tool, step: Step, args: Json) -> None:
    """Any tool accepts any text, so a word that is passed over may ask for a different job."""
    text = re.sub(r"\bnumber of\b", "", step.text, flags=re.I)
    for value in args.values():
        text = "".join(text.rsplit(str(value), 1))
    known = {*tool.words, *concepts(json.dumps(tool.schema)), *map(concept, OPENERS)}
    words = tokens(text)
    for word, following in zip(words, [*words[1:], ""], strict=True):
        # "The word X" only introduces X, but "the words in X" says what to work on.
        introduces = concept(word) in VAGUE and following not in ("in", "of")
        if not (word in FILLER | LINKS or concept(word) in known or introduces):
            raise UnsupportedStep(f'its description says nothing about "{word}"')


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
