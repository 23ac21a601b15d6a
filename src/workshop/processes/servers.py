"""Starting, awaiting, restarting and stopping the HTTP servers that this process runs."""

import asyncio
import atexit
import os
import re
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from workshop.errors import WorkshopError
from workshop.notices import notice
from workshop.processes import launch
from workshop.processes.child import kill_tree
from workshop.processes.deadline import Deadline

READY = "Listening on "
PORT_VARIABLE = "WORKSHOP_PREVIOUS_PORT"
RESTART_VARIABLE = "WORKSHOP_RESTART_SECONDS"
"""Seconds for which an A2A client retries a dead agent, because a supervisor will restart it."""


@dataclass(repr=False)
class Server:
    """A script that serves HTTP on loopback."""

    name: str
    process: subprocess.Popen[bytes]
    log_file: Path
    respawn: Callable[[], "Server"]
    url: str = ""

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def log(self) -> str:
        """All that the server has printed."""
        return launch.read_log(self.log_file)

    def stop(self) -> None:
        """End the server and its own children at once, as a crash would."""
        if self.running:
            kill_tree(self.pid)
        self.process.wait()

    async def ready(self) -> "Server":
        """Wait until the server takes requests; if it never will, say why."""
        deadline = Deadline(launch.START_SECONDS)
        try:
            while not (found := re.search(rf"{READY}(http\S+)\s", self.log())):
                if not self.running:
                    raise self._failure("stopped before it was ready")
                if deadline.passed():
                    raise self._failure(f"was not ready after {launch.START_SECONDS} seconds")
                await asyncio.sleep(0.02)
        except BaseException:
            self.stop()
            raise
        self.url = found[1]
        return self

    def _failure(self, what: str) -> WorkshopError:
        return WorkshopError(f"{self.name} {what}:\n{launch.log_tail(self.log_file)}")

    def __repr__(self) -> str:
        return f"<Server {self.name}: {'running' if self.running else 'stopped'}>"


_servers: dict[str, Server] = {}


def started_as_server() -> bool:
    """Whether `start` made this process, so that its output goes to a log."""
    return PORT_VARIABLE in os.environ


def spawn(
    script: Path | str, *args: str, name: str | None = None, env: Mapping[str, str] | None = None
) -> Server:
    """Begin to start a server, in place of any earlier one of that name or script."""
    path = launch.find_script(script)
    key = name or path
    if earlier := _servers.get(key):
        earlier.stop()
    # Coming back on the same port keeps the clients of earlier cells working.
    url = earlier.url if earlier else ""
    log = launch.new_log(name or Path(script).name)
    variables = launch.environment({**(env or {}), PORT_VARIABLE: str(urlsplit(url).port or 0)})
    with log.open("ab") as output:
        process = subprocess.Popen(
            launch.command(path, args),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=variables,
            **launch.OWN_GROUP,
        )
    respawn = partial(spawn, path, *args, name=name, env=env)
    _servers[key] = Server(Path(script).name, process, log, respawn, url)
    return _servers[key]


async def start(
    script: Path | str, *args: str, name: str | None = None, env: Mapping[str, str] | None = None
) -> Server:
    """Start a script as a server and wait until it is ready. Starting it again replaces it."""
    return await spawn(script, *args, name=name, env=env).ready()


async def keep_running(server: Server) -> None:
    """Start the server again whenever it dies, for as long as this is awaited."""
    while True:
        await asyncio.sleep(0.2)
        if not server.running:
            notice(f"{server.name} stopped, and is being started again.")
            server = server.respawn()
            try:
                await server.ready()
            except WorkshopError as error:
                notice(str(error))
                await asyncio.sleep(5)


@atexit.register
def stop_servers() -> None:
    for server in _servers.values():
        server.stop()
