"""Filling a JSON schema from the values in a step."""

import json
import re
from collections.abc import Set
from typing import Any

from workshop.models.practice.arithmetic import to_number
from workshop.models.practice.steps import NUMBER, SLOT, Step, UnsupportedStep
from workshop.models.practice.unread import require_all_read
from workshop.models.practice.words import FILLER, LINKS, OPENERS, VAGUE, concept, concepts
from workshop.models.request import Json

_NUMBER = rf"(?<![\w.]){NUMBER}(?![\d@])"
_TEXT = rf"{SLOT}|[\w.+-]+@[\w.-]+\w"


def options(field: Json) -> Json:
    """A field's own schema, without the "or null" of an optional one."""
    kinds = [kind for kind in field.get("anyOf", []) if kind.get("type") != "null"]
    return {**field, **kinds[-1]} if kinds else field


def is_number(field: Json) -> bool:
    return options(field).get("type") in ("number", "integer")


def fill(schema: Json, step: Step, description: str, saves: bool = False) -> Json:
    """Arguments for `schema`, if the values and the description account for the whole step.

    A tool that `saves` text also takes several values as one text.
    """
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
        # A spare number does not say what it is for: in "orders 7 and 8", 8 is not an amount.
        needs_unit = name not in required and is_number(fields[name])
        value = source.dollars(fields[name]) if needs_unit else source.next(name, fields[name])
        if value is None and name in required and _is_text(fields[name]):
            value = source.unquoted(set(concepts(description)), saves)
        if value is not None:
            args[name] = value
        elif name in required and {"type": "null"} in fields[name].get("anyOf", []):
            args[name] = None
        elif name in required:
            raise UnsupportedStep(f"I found no value for {name}")
    texts = [name for name in args if args[name] and _is_text(fields[name])]
    more_text = rf"(?:,|\band)\s*({SLOT}|{_NUMBER})"
    while saves and texts and (more := source.take(more_text)) is not None:
        args[texts[-1]] += f" and {more}"
    if (unused := source.take(rf"({SLOT}|{_NUMBER})")) is not None:
        raise UnsupportedStep(f"I found no place for {unused}")
    require_all_read(source.text, f"{description} {json.dumps(schema, ensure_ascii=False)}")
    return {name: args[name] for name in fields if name in args}


def require_readable(step: Step, description: str, unquoted_text: bool) -> None:
    """The same test for a step that a specialist is given whole, where any value has a place."""
    source = _ValueReader(step)
    source.text, values = re.subn(rf"{_TEXT}|\$?{_NUMBER}(?: dollars?\b)?", " ", step.text)
    if unquoted_text and not values:
        source.unquoted(set(concepts(description)), saves=False)
    require_all_read(source.text, description)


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
        self.text = f"{self.text[: found.start()]} {self.text[found.end() :]}"
        return self.step.value(found[1]) if re.fullmatch(SLOT, found[1]) else found[1]

    def number(self, field: Json, before: str = "", after: str = "") -> int | float | None:
        slots = [
            slot
            for slot in re.findall(SLOT, self.text)
            if re.fullmatch(NUMBER, self.step.value(slot))
        ]
        # A whole-number field is usually an id or a count, so a sum of money is not for it.
        whole = r"(?<![\w.$])-?\d+(?![\d@]|\.\d| dollars?\b)"
        written = whole if field.get("type") == "integer" else _NUMBER
        found = self.take(f"{before}({'|'.join([written, *slots])}){after}")
        return None if found is None else to_number(found)

    def dollars(self, field: Json) -> int | float | None:
        """A number that is marked as money. The mark stays, to be checked like any other word."""
        value = self.number(field, before=r"(?<=\$)")
        return self.number(field, after=r"(?= dollars?\b)") if value is None else value

    def named(self, name: str, field: Json) -> Any:
        """A value beside its field's name: `nights=3`, `3 nights` or `subject "Hello"`."""
        label = rf"\b{re.escape(name).replace('_', '[_ ]')}\b"
        stem = name.partition("_")[0]
        if len(stem) > 3 and not re.search(label, self.text, re.I):  # "height" for height_m
            label = rf"\b{re.escape(stem)}\b"
        before = label + (r"\s*[=:]\s*" if len(name) == 1 else r"\s*(?:[=:]|is|of)?\s*")
        if is_number(field):
            after = rf"\s+{label}(?!\s*[=:#\d])"
            value = self.number(field, after=after) if len(name) > 1 else None
            return self.number(field, before=before) if value is None else value
        return self.take(f"{before}({_TEXT})") if _is_text(field) else None

    def next(self, name: str, field: Json) -> Any:
        if "enum" in field:
            choices = {str(choice).lower(): choice for choice in field["enum"]}
            found = self.take(rf"\b({'|'.join(map(re.escape, choices))})\b")
            return choices[found.lower()] if found else None
        if is_number(field):
            # In "2 rooms", 2 is how many, and not the value of `room`.
            return self.number(field, after=rf"(?! {re.escape(name.partition('_')[0])}s\b)")
        if field.get("type") == "boolean":
            said = self.take(rf"\b((?:not |no |without )?{re.escape(name).replace('_', '[_ ]')})\b")
            return said and len(said) == len(name)
        if field.get("type") == "array":
            return (
                list(iter(lambda: self.next(name, options(field.get("items", {}))), None)) or None
            )
        return self.take(f"({_TEXT})") if _is_text(field) else None

    def unquoted(self, known: Set[str], saves: bool) -> str | None:
        """Text without quotes, after the words that name the action, if its extent is certain.

        That is one word, a capitalised name, or all that follows a colon or "saying".
        """
        introducer = r":|\bsaying\b|\bsays\b" + (r"|^\w+ that\b" if saves else "")
        if found := re.search(rf"(?:{introducer})\s+(\S.*)", self.text, re.I):
            self.text = self.text[: found.start(1)]
            return found[1].strip()
        words, start, linked = self.text.split(), 0, False
        for index, word in enumerate(word.lower().removesuffix("'s") for word in words):
            if start and word in LINKS:
                start, linked = index + 1, True
                break
            if concept(word) in known | VAGUE:
                start = index + 1
            elif word not in FILLER | OPENERS:
                break
        # In a question, only "in", "of" and the like show that what follows is the input.
        if not start or words[0].lower() in ("how", "who", "why", "when", "what") and not linked:
            return None
        text = words[start:]
        is_name = all(word[0].isupper() and not word.endswith(",") for word in text)
        if not (len(text) == 1 or is_name) or FILLER & {word.lower() for word in text}:
            raise UnsupportedStep(f'I cannot read "{" ".join(text)}" here. Put any text in quotes')
        self.text = " ".join(words[:start])
        return " ".join(text) or None
