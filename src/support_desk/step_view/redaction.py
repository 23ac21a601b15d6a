"""Keeping keys and tokens out of whatever is saved or shown. Headers are never recorded at all."""

import re
from collections.abc import Iterable, Mapping

HIDDEN = "[hidden]"
MAX_TEXT = 100_000
MIN_SECRET_LENGTH = 8
"""A placeholder such as "none" is no secret, and hiding it would garble the text."""

_FIELD = r"(?:[a-z]+[_-])*(?:authorization|(?:api|access|auth|refresh)?token|api[_-]?key|password|secret)"
_SECRET_FIELD = re.compile(_FIELD, re.I)
_SECRET_SETTING = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|AUTHORIZATION|_PAT)(?![A-Z])", re.I)
SIGNED_TOKEN = re.compile(r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*")
_SHAPES = re.compile(
    f"{SIGNED_TOKEN.pattern}"
    r"|(?<![\w-])sk-[\w-]{16,}"  # most providers' keys
    r"|(?<=Bearer )(?=[\w.~+/=-]{16})[\w.~+/=-]+"
    r"|(?<=://)[^\s/:@]*:[^\s/@]+(?=@)"  # a password in an address
)
# The same fields inside a text, such as a tool call's arguments or a query string.
_QUOTED_FIELD = re.compile(rf"""(["']{_FIELD}["']: ?(["']))(?:\\.|(?!\2)[^\\])+""", re.I)
_QUERY_FIELD = re.compile(rf"""([?&](?:key|{_FIELD})=)[^\s&"']+""", re.I)


def secrets_in(settings: Mapping[str, object]) -> set[str]:
    """The values of those variables or headers whose names say that they are secret."""
    values = (str(value) for name, value in settings.items() if _SECRET_SETTING.search(name))
    return {value.strip().removeprefix("Bearer ") for value in values}


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        known = (secret for secret in secrets if len(secret) >= MIN_SECRET_LENGTH)
        self._secrets = sorted(known, key=len, reverse=True)

    def __call__(self, text: str, key: str = "") -> str:
        """The text without secrets, and cut with a mark if it is very long."""
        if text and _SECRET_FIELD.fullmatch(key):
            return HIDDEN
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        text = _SHAPES.sub(HIDDEN, text)
        text = _QUERY_FIELD.sub(rf"\1{HIDDEN}", _QUOTED_FIELD.sub(rf"\1{HIDDEN}", text))
        if len(text) <= MAX_TEXT:
            return text
        mark = f"… [cut here, of {len(text):,} characters]"
        return text[: MAX_TEXT - len(mark)] + mark
