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
FORBIDDEN_IN_NEO4J = {"INSERT", "USE", "SHOW", "TERMINATE"}
NEO4J_NAMESPACES = {"date", "datetime", "duration", "localdatetime", "localtime", "point", "time"}
"""Any other function with a dot in its name is a plugin's, and may run a query given as text."""

# A subset of Cypher's tokens, without any that the database might read differently from us.
_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<quoted>  '(?:[^'\\\x00]|\\[\\'"nt])*' | "(?:[^"\\\x00]|\\[\\'"nt])*" | `[\w -]+` )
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


def only_reading_neo4j(query: str) -> str:
    """The same, with what Neo4j's Cypher adds."""
    query = only_reading(query)
    if "\\u" in query:  # Neo4j decodes these before it looks for the end of a string
        raise Refused("Write a letter out in place of \\u.")
    tokens = [token for token in _TOKEN.finditer(query) if not token[0].isspace()]
    for token in tokens:
        if token[0].upper() in FORBIDDEN_IN_NEO4J:
            raise Refused(f"{token[0]} is not allowed. If it is a name, put it between backticks.")
    for end in (n for n, token in enumerate(tokens) if token[0] == "("):
        start = end - 1
        while start > 1 and tokens[start - 1][0] == "." and tokens[start][0] != ".":
            start -= 2
        if start < end - 1 and tokens[start][0].lower() not in NEO4J_NAMESPACES:
            name = "".join(token[0] for token in tokens[start:end])
            raise Refused(f"{name} is not allowed: use only Cypher's own functions.")
    return query


def as_name(name: str) -> str:
    """A label or a property, as a query must write it to pass the guard."""
    is_plain = re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name)
    return name if is_plain and name.upper() not in FORBIDDEN | FORBIDDEN_IN_NEO4J else f"`{name}`"
