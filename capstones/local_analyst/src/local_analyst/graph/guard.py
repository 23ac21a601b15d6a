"""Letting through only a single query that reads the graph.

Read-only mode is not enough: it still runs LOAD FROM and COPY TO on any file.
"""

import re

from workshop import WorkshopError

MAX_LENGTH = 4000
OPENINGS = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN")
"""Every other kind of statement (COPY, INSTALL, ATTACH, EXPORT, DROP…) opens with its own word."""
FORBIDDEN = {"CREATE", "MERGE", "SET", "REMOVE", "DELETE", "FOREACH", "LOAD", "CALL"}
"""The clauses that can stand inside a query and write, open a file or run a procedure."""

# A small part of Cypher's own grammar. Whatever the two might read differently is not in it.
_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<quoted>  '(?:[^'\\\x00]|\\[\\'"nt])*' | "(?:[^"\\\x00]|\\[\\'"nt])*" | `[A-Za-z0-9_ ]+` )
    | (?P<word>    [A-Za-z_][A-Za-z0-9_]* )
    | (?P<number>  [0-9]+(?:[eE]-?[0-9]+)?(?![A-Za-z0-9_]) )
    | (?P<sign>    [-+*%^=<>~|:,.()\[\]{}\ \t\r\n] | /(?!\*) )
    | (?P<other>   . )
    """,
    re.VERBOSE | re.DOTALL,
)


class Refused(WorkshopError):
    """The query was never sent to the database."""


def only_reading(query: str) -> str:
    """The query as it may be run: without comments or a closing semicolon. Raises `Refused`."""
    if len(query) > MAX_LENGTH:
        raise Refused(f"The query is over {MAX_LENGTH} characters.")
    tokens = list(_TOKEN.finditer(query))
    while tokens and (tokens[-1].lastgroup == "comment" or tokens[-1][0] in " \t\r\n;"):
        tokens.pop()
    words = [token[0].upper() for token in tokens if token.lastgroup == "word"]
    if forbidden := next((word for word in words if word in FORBIDDEN), None):
        raise Refused(f"{forbidden} is not allowed: a query may only read the graph.")
    if not words or words[0] not in OPENINGS:
        raise Refused(f"A query may only read the graph, so it starts with {', '.join(OPENINGS)}.")
    if odd := next((token for token in tokens if token.lastgroup == "other"), None):
        if odd[0] == ";":
            raise Refused("Send one query at a time.")
        raise Refused(
            f"The query cannot be read from {query[odd.start() :][:20]!r}. Close every quote, "
            "write values out in place of $parameters, and use plain letters in names."
        )
    return "".join(" " if token.lastgroup == "comment" else token[0] for token in tokens).strip()
