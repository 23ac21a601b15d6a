"""Filling a JSON schema from the values in a step."""

import re
from collections.abc import Set
from typing import Any

from workshop.models.practice.arithmetic import to_number
from workshop.models.practice.steps import NUMBER, SLOT, Step, UnsupportedStep
from workshop.models.practice.words import FILLER, LINKS, OPENERS, VAGUE, concept
from workshop.models.request import Json

_NUMBER = rf"(?<![\w.]){NUMBER}(?![\d@])"
_TEXT = rf"{SLOT}|[\w.+-]+@[\w.-]+\w"


def options(field: Json) -> Json:
    """A field's own schema, without the "or null" of an optional one."""
    kinds = [kind for kind in field.get("anyOf", []) if kind.get("type") != "null"]
    return {**field, **kinds[-1]} if kinds else field


def is_number(field: Json) -> bool:
    return options(field).get("type") in ("number", "integer")


def fill(schema: Json, step: Step, known: Set[str], join: bool = False) -> Json:
    """Arguments for `schema`. `known` are the words that name the action, not its input."""
    fields = {name: options(field) for name, field in schema.get("properties", {}).items()}
    required = schema.get("required", [])
    source = _ValueReader(step)
    args: Json = {}
    for name, field in fields.items():
        if (value := source.named(name, field)) is not None:
            args[name] = value
    # Text comes last, because unquoted text is whatever the other fields leave.
    for name in sorted(fields, key=lambda name: (_is_text(fields[name]), name not in required)):
        if name in args:
            continue
        value = source.next(name, fields[name])
        if value is None and name in required and _is_text(fields[name]):
            value = source.rest(known, free_text=join)
        if value is not None:
            args[name] = value
        elif name in required and {"type": "null"} in fields[name].get("anyOf", []):
            args[name] = None
        elif name in required:
            raise UnsupportedStep(f"I found no value for {name}")
    texts = [name for name in args if args[name] and _is_text(fields[name])]
    while join and texts and (more := source.take(rf"({SLOT}|{_NUMBER})")) is not None:
        args[texts[-1]] += f" and {more}"
    if (unused := source.take(rf"({SLOT}|{_NUMBER})")) is not None:
        raise UnsupportedStep(f"I found no place for {unused}")
    return {name: args[name] for name in fields if name in args}


def _is_text(field: Json) -> bool:
    return field.get("type", "string") == "string" and "enum" not in field


class _ValueReader:
    """A step's text, from which each value is taken once."""

    def __init__(self, step: Step) -> None:
        self.step, self.text = step, step.text

    def take(self, pattern: str) -> str | None:
        found = re.search(pattern, self.text, re.I)
        if not found:
            return None
        self.text = self.text[: found.start()] + self.text[found.end() :]
        return self.step.value(found[1]) if re.fullmatch(SLOT, found[1]) else found[1]

    def number(self, before: str = "", after: str = "") -> int | float | None:
        slots = [
            slot
            for slot in re.findall(SLOT, self.text)
            if re.fullmatch(NUMBER, self.step.value(slot))
        ]
        found = self.take(f"{before}({'|'.join([_NUMBER, *slots])}){after}")
        return None if found is None else to_number(found)

    def named(self, name: str, field: Json) -> Any:
        """A value beside its field's name: `nights=3`, `3 nights` or `subject "Hello"`."""
        label = rf"\b{re.escape(name).replace('_', '[_ ]')}\b"
        stem = name.partition("_")[0]
        if len(stem) > 3 and not re.search(label, self.text, re.I):  # "height" for height_m
            label = rf"\b{re.escape(stem)}\b"
        before = label + (r"\s*[=:]\s*" if len(name) == 1 else r"\s*(?:[=:]|is|of)?\s*")
        if is_number(field):
            value = self.number(after=rf"\s+{label}(?!\s*[=:\d])") if len(name) > 1 else None
            return self.number(before=before) if value is None else value
        return self.take(f"{before}({_TEXT})") if _is_text(field) else None

    def next(self, name: str, field: Json) -> Any:
        if "enum" in field:
            choices = {str(choice).lower(): choice for choice in field["enum"]}
            found = self.take(rf"\b({'|'.join(map(re.escape, choices))})\b")
            return choices[found.lower()] if found else None
        if is_number(field):
            return self.number()
        if field.get("type") == "boolean":
            said = self.take(rf"\b((?:not |no |without )?{re.escape(name).replace('_', '[_ ]')})\b")
            return said and len(said) == len(name)
        if field.get("type") == "array":
            return (
                list(iter(lambda: self.next(name, options(field.get("items", {}))), None)) or None
            )
        return self.take(f"({_TEXT})") if _is_text(field) else None

    def rest(self, known: Set[str], free_text: bool) -> str | None:
        """Unquoted text: what follows the words that name the action."""
        words, start, linked = self.text.split(), 0, False
        for index, word in enumerate(word.lower().strip(":").removesuffix("'s") for word in words):
            if start and (word in LINKS or words[index - 1].endswith(":")):
                start, linked = index + (word in LINKS), True
                break
            if concept(word) in known | VAGUE:
                start = index + 1
            elif word not in FILLER | OPENERS:
                break
        self.text = ""
        if linked and (label := re.match(r"(?:this|the) [\w ]+: ", " ".join(words[start:]), re.I)):
            start += len(label[0].split())
        # In "the letters in X", X is the input, and the words before it were not understood.
        if not linked and not free_text and {"in", "of"} & set(words[start + 1 :]):
            return None
        # In a question, only "in", "of" and the like show that what follows is the input.
        if not start or words[0].lower() in ("how", "who", "why", "when", "what") and not linked:
            return None
        return " ".join(words[start:]) or None
