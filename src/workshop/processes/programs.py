"""Running programs from outside the course's environment, such as `uv` and `node`."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.processes.ports import LOOPBACK, available_port
from workshop.processes.servers import READY, Server, spawn


def run_program(
    *command: str | Path, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> str:
    """Run a command to its end, and return what it printed."""
    done = subprocess.run(
        _located(*command),
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise WorkshopError(f"{command[0]} failed:\n{(done.stderr or done.stdout)[-800:]}")
    return done.stdout


async def start_program(
    *command: str | Path, name: str, env: Mapping[str, str] | None = None
) -> Server:
    """Like `start`, for any command that serves HTTP on loopback.

    `{port}` in an argument or a variable stands for a free port, on which it must listen.
    """
    port = str(available_port())
    words = [word.replace("{port}", port) for word in _located(*command)]
    variables = {key: value.replace("{port}", port) for key, value in (env or {}).items()}
    server = spawn(__file__, port, *words, name=name, env=variables)
    server.name = name
    return await server.ready()


def _located(program: str | Path, *args: str | Path) -> list[str]:
    # On Windows, npm and npx are .cmd files, which subprocess does not find by itself.
    if not (found := shutil.which(program)):
        raise WorkshopError(f"This needs the program {program}, which is not installed.")
    return [str(found), *map(str, args)]


def _supervise(port: int, command: list[str]) -> int:
    """Runs as a script under `spawn`, so the command ends with the notebook as any server does."""
    with subprocess.Popen(command) as program:
        while program.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, port)) == 0:
                    print(f"{READY}http://{LOOPBACK}:{port}", flush=True)
                    break
            time.sleep(0.1)
    return program.returncode


if __name__ == "__main__":
    sys.exit(_supervise(int(sys.argv[1]), sys.argv[2:]))
