"""Talking to a stdio server with no client library in between."""

import json
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.processes import launch
from workshop.processes.child import kill_tree
from workshop.processes.deadline import MAX_STRETCH


@dataclass(frozen=True)
class Line:
    sent: bool
    text: str

    @property
    def message(self) -> dict[str, Any] | None:
        """The line as JSON-RPC, or None if it is something else."""
        try:
            parsed = json.loads(self.text)
        except ValueError:
            return None
        return parsed if isinstance(parsed, dict) and "jsonrpc" in parsed else None


def exchange(script: Path | str, messages: list[dict[str, Any]]) -> list[Line]:
    """Start a server, send it each message, and return every line that crossed its pipes."""
    name = Path(script).name
    log = launch.new_log(name)
    lines: list[Line] = []
    with (
        log.open("ab") as errors,
        subprocess.Popen(
            launch.command(script),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=launch.environment(),
            encoding="utf-8",
        ) as server,
    ):
        assert server.stdin and server.stdout
        timer = threading.Timer(launch.START_SECONDS * MAX_STRETCH, kill_tree, [server.pid])
        timer.start()
        try:
            for message in messages:
                lines.append(Line(True, json.dumps(message)))
                print(lines[-1].text, file=server.stdin, flush=True)
                while "id" in message and not _is_reply(lines[-1]):
                    if not (text := server.stdout.readline()):
                        raise WorkshopError(f"{name} gave no reply:\n{launch.log_tail(log)}")
                    lines.append(Line(False, text.rstrip()))
        finally:
            timer.cancel()
            kill_tree(server.pid)
    return lines


def _is_reply(line: Line) -> bool:
    message = line.message or {}
    # A server answers a malformed request with a logged error, which has no id.
    return not line.sent and ("id" in message or message.get("params", {}).get("level") == "error")
