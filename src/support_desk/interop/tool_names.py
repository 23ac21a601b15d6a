"""Tool names that every provider accepts, made from names that other people chose."""

import hashlib
import re

MAX_LENGTH = 64


def legal_tool_name(name: str, max_length: int = MAX_LENGTH) -> str:
    """ASCII letters, digits, `_` and `-`, and no digit or `-` first, which Gemini refuses.

    A name that loses letters ends in a hash, so that two such names stay different.
    """
    legal = re.sub(r"[^A-Za-z0-9_-]+", "_", name)
    legal = legal if re.match(r"[A-Za-z_]", legal) else f"_{legal}"
    if len(legal) <= max_length and not any(c.isalnum() and not c.isascii() for c in name):
        return legal
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{legal[: max_length - 7].rstrip('_')}_{digest}"
