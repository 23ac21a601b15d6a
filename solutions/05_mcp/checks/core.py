"""Checks and hints for the core lesson."""

from pathlib import Path

from workshop.exercises import checks, require, require_equal
from workshop.exercises.kit.probes import mcp_server, scratch_settings, use_tool


@checks(
    "math_server.py",
    nudge="Copy `add` twice, decorator and docstring included, and change each copy.",
    approach="subtract returns a - b. divide raises ValueError(...) if b == 0, and otherwise "
    "returns a / b. Both go above the `if __name__` line. Save the file before you check.",
)
async def math_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for tool, a, b, expected in [
            ("add", 2, 5, 7),
            ("multiply", 2.5, 4, 10),
            ("subtract", 3, 10, -7),
            ("subtract", 2.5, 1, 1.5),
            ("divide", 7, 2, 3.5),
            ("divide", 1.5, -3, -0.5),
            ("divide", 0, 4, 0),
        ]:
            text, failed = await use_tool(session, tool, a, b)
            require(
                not failed,
                f"{tool}({a}, {b}) failed. Are its type hints Number? Does it refuse a good value? "
                f"{text:.300}",
            )
            require(
                text,
                f"{tool}({a}, {b}) gave nothing. Is a `return` missing?",
                kind="A tool returns nothing",
            )
            require_equal(float(text), expected, f"For {tool}({a}, {b}):")
        text, failed = await use_tool(session, "divide", 1, 0)
        require(
            failed,
            f"divide(1, 0) gave {text!r} as a good result. Raise ValueError instead.",
            kind="Division by zero is not an error",
        )
        require(
            not text.endswith(": division by zero"),
            "divide(1, 0) fails with Python's default message. Raise a ValueError that explains it.",
            kind="The error does not explain itself",
        )


@checks(
    "text_server.py",
    nudge="A server has three parts: the FastMCP object, its tools, and the line that runs it.",
    approach='Start with mcp = FastMCP("text"). text[::-1] reverses, and len(text.split()) counts. '
    'End with `if __name__ == "__main__":` and mcp.run().',
)
async def text_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for tool, given, expected, advice in [
            ("reverse", "Café au lait", "tial ua éfaC", "Reverse the letters, not the words."),
            ("word_count", "one two three", "3", "Count words, not letters."),
            ("word_count", " wide   gaps\nhere ", "3", "split() with no argument copes with gaps."),
            ("word_count", "", "0", "An empty text has no words."),
        ]:
            text, _ = await use_tool(session, tool, given)
            require_equal(text, expected, f"For {tool}({given!r}): {advice}")


@checks(
    "notes_server.py",
    nudge="Each tool is one run_sql call from the lesson, and then a string for the model.",
    approach='save_note runs the INSERT and returns f"Saved: {text}". list_notes runs the SELECT, '
    "joins a line for each (id, text) row, and returns a sentence if there are no rows.",
)
async def notes_server(script: Path) -> None:
    notes = ["buy milk", 'Ada\'s "café"); --']
    with scratch_settings() as settings:
        async with mcp_server(script, settings) as session:
            text, failed = await use_tool(session, "list_notes")
            require(
                not failed, f"list_notes failed. Is it written, and does it return a str? {text}"
            )
            require(
                text.strip(),
                "With no notes, say so: an empty result puzzles a model.",
                kind="No message for an empty list",
            )
            for note in notes:
                text, failed = await use_tool(session, "save_note", note)
                require(
                    not failed,
                    f"Saving {note!r} failed. Pass the text as the value for a ?, and return a "
                    f"str. {text}",
                    kind="Cannot save a note",
                )
                require(
                    text.strip(), "save_note said nothing. Tell the model that the note is saved."
                )
        async with mcp_server(script, settings) as session:
            text, _ = await use_tool(session, "list_notes")
    require(
        all(note in text for note in notes),
        f"After a restart, list_notes should give the text of both {notes}, from the database. "
        f"It gave {text!r}.",
        kind="Notes are lost at a restart",
    )
    require(text.index(notes[0]) < text.index(notes[1]), "List the oldest note first.")
