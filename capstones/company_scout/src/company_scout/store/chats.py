"""The page's conversations, in a file of their own beside the catalogue."""

import json
from pathlib import Path
from typing import Any

from workshop.app import open_database
from workshop.errors import shortened

FORMAT = 1
_SCHEMA = """CREATE TABLE IF NOT EXISTS requests (
    id INTEGER PRIMARY KEY, chat TEXT NOT NULL, text TEXT NOT NULL, reply TEXT  -- JSON, once it came
);"""


class Chats:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "chats.sqlite"

    def add(self, chat: str, text: str) -> int:
        return self._run("INSERT INTO requests VALUES (NULL, ?, ?, NULL)", chat, text)[1]

    def answer(self, request: int, reply: dict[str, Any]) -> None:
        self._run("UPDATE requests SET reply = ? WHERE id = ?", json.dumps(reply), request)

    def answer_the_rest(self, reply: dict[str, Any]) -> None:
        self._run("UPDATE requests SET reply = ? WHERE reply IS NULL", json.dumps(reply))

    def read(self, chat: str) -> list[dict[str, Any]]:
        rows, _ = self._run("SELECT text, reply FROM requests WHERE chat = ? ORDER BY id", chat)
        return [{"text": text, "reply": json.loads(reply or "null")} for text, reply in rows]

    def titles(self) -> list[dict[str, str]]:
        """The latest conversations, each with its first request."""
        rows, _ = self._run(
            "SELECT chat, text, min(id) FROM requests GROUP BY 1 ORDER BY 3 DESC LIMIT 30"
        )
        return [{"chat": chat, "title": shortened(text, 60)} for chat, text, _ in rows]

    def _run(self, statement: str, *values: object) -> tuple[list[Any], int]:
        """The rows, and the id of a row that was added."""
        with open_database(self.path, FORMAT, _SCHEMA) as db, db:
            cursor = db.execute(statement, values)
            return cursor.fetchall(), cursor.lastrowid or 0
