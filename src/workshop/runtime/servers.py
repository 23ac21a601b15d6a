"""The owner of every HTTP server: starting, awaiting, replacing and stopping."""

import asyncio
import atexit
import re
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from workshop.errors import WorkshopError
from workshop.notices import notice
from workshop.runtime import launch
from workshop.runtime.child import kill_tree

READY = "Listening on "
PORT_VARIABLE = "WORKSHOP_PREVIOUS_PORT"
RESTART_VARIABLE = "WORKSHOP_RESTART_SECONDS"
"""Tells a process that its peers are restarted when they die, and how long to wait for that."""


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
        deadline = time.monotonic() + launch.START_SECONDS
        try:
            while not (found := re.search(rf"{READY}(http\S+)\s", self.log())):
                if not self.running:
                    raise self._failure("stopped before it was ready")
                if time.monotonic() > deadline:
                    raise self._failure(f"was not ready after {launch.START_SECONDS} seconds")
                await asyncio.sleep(0.02)
        except BaseException:
            self.stop()
            raise
        self.url = found[1]
        return self

    def _failure(self, what: str) -> WorkshopError:
        return WorkshopError(f"{self.name} {what}:\n{launch.last_words(self.log_file)}")

    def __repr__(self) -> str:
        return f"<Server {self.name}: {'running' if self.running else 'stopped'}>"


_servers: dict[str, Server] = {}


def spawn(
    script: Path | str, *args: str, name: str | None = None, env: Mapping[str, str] | None = None
) -> Server:
    """Begin to start a server, in place of any earlier one of the same name."""
    name = name or Path(script).name
    command = launch.command(script, args)
    url = ""
    if earlier := _servers.get(name):
        earlier.stop()
        # Coming back on the same port keeps the clients of earlier cells working.
        url = earlier.url
    log = launch.new_log(name)
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=launch.environment({**(env or {}), PORT_VARIABLE: str(urlsplit(url).port or 0)}),
            **launch.OWN_GROUP,
        )
    _servers[name] = Server(
        Path(script).name, process, log, partial(spawn, script, *args, name=name, env=env), url
    )
    return _servers[name]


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
