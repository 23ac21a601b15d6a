"""An MCP server that keeps notes in SQLite, over stdio."""

import sqlite3
from contextlib import closing

from mcp.server.fastmcp import FastMCP

from workshop import home

mcp = FastMCP("notes")

FORMAT = 1


def run_sql(sql: str, *values: str) -> list[tuple]:
    """Run one statement with a value for each `?`, save the change, and return any rows."""
    with closing(sqlite3.connect(home() / "notes.db", timeout=30)) as db, db:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise ValueError("notes.db was written by a newer version of the course. Update it.")
        if db.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise ValueError("notes.db is damaged. Move it away, and a new one will be made.")
        if found == 0:
            db.execute("CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, text NOT NULL)")
            db.execute(f"PRAGMA user_version = {FORMAT}")
        return db.execute(sql, values).fetchall()


@mcp.tool()
def save_note(text: str) -> str:
    """Save a note for later."""
    raise NotImplementedError  # Replace this line with your code.


@mcp.tool()
def list_notes() -> str:
    """List the notes, oldest first."""
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    mcp.run()
