"""Persistent MCP sessions: opened once, and kept open across notebook cells."""

import asyncio
import shutil
import sys
import sysconfig
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import anyio
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client, types
from mcp.types import CONNECTION_CLOSED, CallToolResult, ListToolsResult, TextContent

from support_desk.step_view.redaction import secrets_in
from workshop import notices, patches
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError, describe
from workshop.processes import launch
from workshop.processes.child import MCP_SERVER_VARIABLE
from workshop.processes.deadline import Deadline
from workshop.processes.event_loop import in_background
from workshop.tracing import mcp_tap, spans
from workshop.tracing.runs import given_secrets
from workshop.tracing.tool_spans import mcp_text, remote_call

if TYPE_CHECKING:
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_mcp_adapters.sessions import StdioConnection

T = TypeVar("T")
Owner = asyncio.Task[None]
"""The task that opened a connection, and so is the only one that may close it."""

THIRD_PARTY_START_SECONDS = 40
"""Less than `launch.START_SECONDS`, so that an agent still starts if one of its servers hangs."""

_OWN_PYTHON = ("python", "python3", sys.executable)
_INSTALLED_PROGRAMS = sysconfig.get_path("scripts")


def stdio(script: Path | str, *args: str) -> "StdioConnection":
    """The connection to a Python script over stdio, for `MultiServerMCPClient`."""
    arguments = [str(Path(script).resolve()), *args]
    return {"transport": "stdio", "command": sys.executable, "args": arguments}


class PersistentSession:
    """Stands in for a `ClientSession`, and reconnects when its server was replaced or died.

    A Python script runs on the course's Python with the course's settings, unless it is a
    `third_party`'s, which must not be handed the user's keys.
    """

    def __init__(self, name: str, connection: dict[str, Any], third_party: bool = False) -> None:
        self.name = name
        self.connection = connection
        self.third_party = third_party
        self._log: Path | None = None
        self._owner: Owner | None = None
        self._session: ClientSession | None = None
        self._release = asyncio.Event()
        self._changing = asyncio.Lock()

    def __repr__(self) -> str:
        return f"<held MCP connection to {self.name}>"

    def log(self) -> str:
        """What a stdio server has written to its standard error."""
        return launch.read_log(self._log) if self._log else ""

    async def open(self) -> None:
        """Connect afresh, ending any earlier connection and its server."""
        await self.close()
        await in_background(self._connected())

    async def close(self) -> None:
        await in_background(self._disconnect(self._owner))

    async def list_tools(self, *args: Any, **kwargs: Any) -> ListToolsResult:
        return await self.request(lambda session: session.list_tools(*args, **kwargs))

    async def call_tool(
        self, name: str, arguments: dict[str, Any] | None = None, **kwargs: Any
    ) -> CallToolResult:
        with remote_call(name, "MCP", arguments) as span:
            kwargs["meta"] = {**(kwargs.get("meta") or {}), **spans.outgoing()} or None
            try:
                result = await self.request(lambda mcp: _call(mcp, name, arguments, **kwargs))
            except WorkshopError as error:
                reason = str(error)
                if notices.serving.get():  # The reason quotes the server's log.
                    notices.notice(reason)
                    reason = "The tool's server is not answering."
                # Returned as a result, which the model can report. Raising would end the run.
                text = TextContent(type="text", text=f"Error: {reason}")
                result = CallToolResult(content=[text], isError=True)
            spans.set_output(span, mcp_text(result.content), failed=result.isError)
            return result

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        """The session's other requests: resources, prompts and so on."""
        if method.startswith("_") or not hasattr(ClientSession, method):
            raise AttributeError(method)
        return lambda *args, **kwargs: self.request(
            lambda session: getattr(session, method)(*args, **kwargs)
        )

    async def request(self, send: Callable[[ClientSession], Awaitable[T]]) -> T:
        return await in_background(self._request(send))

    async def _request(
        self, send: Callable[[ClientSession], Awaitable[T]], again: bool = True
    ) -> T:
        session, owner = await self._connected()
        sending = asyncio.ensure_future(send(session))
        try:
            # If an HTTP connection breaks, its task ends but the request never does, so watch both.
            await asyncio.wait([sending, owner], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                return sending.result()
        except (anyio.ClosedResourceError, anyio.BrokenResourceError):
            if again:  # nothing was sent, so nothing can run twice
                await self._disconnect(owner)
                return await self._request(send, again=False)
        except McpError as error:
            if error.error.code != CONNECTION_CLOSED and "Session terminated" not in str(error):
                raise
        finally:
            sending.cancel()
        await self._disconnect(owner)
        raise self._failure("stopped answering", owner)

    async def _connected(self) -> tuple[ClientSession, Owner]:
        async with self._changing:
            if self._session and self._owner and not self._owner.done():
                return self._session, self._owner
            return await self._connect()

    async def _connect(self) -> tuple[ClientSession, Owner]:
        ready: asyncio.Future[ClientSession] = asyncio.get_running_loop().create_future()
        self._release = asyncio.Event()
        self._session, self._log = None, None
        self._owner = owner = asyncio.create_task(self._own(ready, self._release))
        seconds = THIRD_PARTY_START_SECONDS if self.third_party else launch.START_SECONDS
        try:
            await Deadline(seconds).wait([ready, owner])
        finally:
            if not ready.done():
                owner.cancel()
        if not ready.done():
            await asyncio.wait([owner])
            raise self._failure("did not start" if self._log else "could not be reached", owner)
        self._session = ready.result()
        return self._session, owner

    async def _own(self, ready: "asyncio.Future[ClientSession]", release: asyncio.Event) -> None:
        async with self._open_session() as session:
            mcp_tap.tap(session, self.name)
            for part in ("headers", "env"):
                given_secrets.update(secrets_in(self.connection.get(part) or {}))
            await session.initialize()
            ready.set_result(session)
            await release.wait()

    async def _disconnect(self, owner: Owner | None) -> None:
        async with self._changing:
            if owner and owner is self._owner:
                self._session = None
                self._release.set()
                await asyncio.wait([owner])

    @asynccontextmanager
    async def _open_session(self) -> AsyncIterator[ClientSession]:
        config = self.connection
        if config.get("transport") != "stdio":
            from langchain_mcp_adapters.sessions import create_session

            async with create_session(cast(Any, config)) as session:
                yield session
            return
        command, env = [config["command"], *map(str, config["args"])], config.get("env")
        is_script = command[0] in _OWN_PYTHON and command[1:] and command[1].endswith(".py")
        if is_script and not self.third_party:
            command = launch.command(Path(config.get("cwd") or "") / command[1], command[2:])
            env = launch.environment({**(env or {}), MCP_SERVER_VARIABLE: "1"})
        server = StdioServerParameters(
            command=_find_program(command[0]), args=command[1:], env=env, cwd=config.get("cwd")
        )
        self._log = launch.new_log(self.name)
        with self._log.open("a", encoding="utf-8") as log:
            async with (
                stdio_client(server, errlog=log) as streams,
                ClientSession(*streams, **config.get("session_kwargs") or {}) as session,
            ):
                yield session

    def _failure(self, what: str, owner: Owner) -> WorkshopError:
        error = None if owner.cancelled() or not owner.done() else owner.exception()
        if self._log and self.log().strip():
            reason = f":\n{launch.log_tail(self._log)}"
        elif self._log and isinstance(error, FileNotFoundError):
            reason = f": there is no program {self.connection['command']!r}. Is it installed?"
        elif self._log and not isinstance(error, OSError):
            own, theirs = "Does its script end with mcp.run()?", "Try its command in a terminal."
            reason = f", and printed nothing. {theirs if self.third_party else own}"
        else:
            reason = f": {describe(error).splitlines()[0]}" if error else "."
            reason += ". Does the address end in /mcp?" * ("Session terminated" in reason)
            reason += ". It needs a valid token in its headers." * ("401 Unauthorized" in reason)
        return WorkshopError(f"The MCP server {self.name!r} {what}{reason}")


async def _call(session: ClientSession, *args: Any, **kwargs: Any) -> CallToolResult:
    """Call a tool. If the caller is cancelled, tell the server to stop."""
    params = types.CancelledNotificationParams(requestId=patches.next_request_id(session))
    try:
        return await session.call_tool(*args, **kwargs)
    except asyncio.CancelledError:
        cancelled = types.ClientNotification(types.CancelledNotification(params=params))
        with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError), anyio.move_on_after(1):
            await session.send_notification(cancelled)
        raise


def _find_program(name: str) -> str:
    """A server that was installed with the course is found even if its folder is not on PATH."""
    return name if shutil.which(name) else shutil.which(name, path=_INSTALLED_PROGRAMS) or name


_held: dict[str, PersistentSession] = {}


async def hold(client: "MultiServerMCPClient", name: str) -> ClientSession:
    """Connect to one of the client's servers and stay connected.

    Holding a name again restarts its server, and tools loaded earlier then use the new one.
    """
    if name not in client.connections:
        raise WorkshopError(f"The client has no server {name!r}, only {list(client.connections)}.")
    session = PersistentSession(name, dict(client.connections[name]))
    return cast(ClientSession, await keep_open(name, session))


async def keep_open(key: str, session: PersistentSession) -> PersistentSession:
    """Open a session until `release_all`. An earlier one with that key takes its connection."""
    prepare_environment()
    held = _held.setdefault(key, session)
    held.connection = session.connection
    await held.open()
    return held


async def release_all() -> None:
    await asyncio.gather(*(held.close() for held in _held.values()))
