"""Talking to a stdio server with no client library in between."""

import json
import subprocess
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.processes import launch
from workshop.processes.child import kill_tree
from workshop.processes.deadline import MAX_STRETCH

Message = dict[str, Any]


@dataclass(frozen=True)
class Line:
    sent: bool
    text: str

    @property
    def message(self) -> Message | None:
        """The line as JSON-RPC, or None if it is something else."""
        try:
            parsed = json.loads(self.text)
        except ValueError:
            return None
        return parsed if isinstance(parsed, dict) and "jsonrpc" in parsed else None


def exchange(
    script: Path | str | list[str], messages: Sequence[Message | Callable[[Message], Message]]
) -> list[Line]:
    """Start a server, send it each message, and return every line that was sent or received.

    `script` may be a whole command, as a list. A message may be a function of the last reply.
    """
    command = script if isinstance(script, list) else launch.command(script)
    name = Path(command[-1]).name
    log = launch.new_log(name)
    lines: list[Line] = []
    with (
        log.open("ab") as errors,
        subprocess.Popen(
            command,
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
            for planned in messages:
                message = planned(lines[-1].message or {}) if callable(planned) else planned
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
