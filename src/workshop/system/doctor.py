"""The checks of `workshop doctor`. Each returns what it found, or raises with the fix."""

import asyncio
import inspect
import os
import re
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from workshop.environment import prepare_environment
from workshop.errors import WorkshopError, describe
from workshop.paths import script
from workshop.settings import PRACTICE, RECORDED, home, read_settings
from workshop.settings_advice import NAMES, origin, settings_problems

REINSTALL = "Run: uv sync --inexact (with pip: pip install -c constraints.txt .)"
MAIN_LIBRARIES = ("langchain", "langgraph", "mcp", "a2a-sdk")


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str


def configured_model() -> str:
    try:
        return read_settings().model
    except WorkshopError:
        return "unknown"


async def diagnose() -> AsyncIterator[Finding]:
    for name, check in CHECKS.items():
        try:
            found = check()
            yield Finding(name, True, await found if inspect.isawaitable(found) else found)
        except Exception as error:
            advice = f" {REINSTALL}" * isinstance(error, ImportError)
            yield Finding(name, False, describe(error).removeprefix("Wrong: ") + advice)


def _python() -> str:
    return f"{sys.version.split()[0]} at {sys.executable}"


def _versions() -> str:
    requirements = "\n".join(metadata.requires("agent-workshop") or [])
    pins = dict(re.findall(r"^([\w-]+)(?:\[.*\])?==(\S+)$", requirements, re.M))
    found = {name: metadata.version(name) for name in pins}
    off = [f"{name} is {now}, not {pins[name]}" for name, now in found.items() if now != pins[name]]
    if off:
        raise WorkshopError(f"{'; '.join(off)}. {REINSTALL}")
    return ", ".join(f"{name} {found[name]}" for name in MAIN_LIBRARIES)


async def _kernel() -> str:
    from nbformat.v4 import new_code_cell, new_notebook

    from workshop.course.execute import execute

    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # as `workshop start` does
    notebook = new_notebook(cells=[new_code_cell("import sys; print(sys.prefix)")])
    await asyncio.to_thread(execute, notebook, Path.cwd(), as_jupyter_would=True)
    prefix = "".join(output.get("text", "") for output in notebook.cells[0].outputs).strip()
    if Path(prefix).resolve() != Path(sys.prefix).resolve():
        raise WorkshopError(
            f"Jupyter's python3 kernel runs in {prefix}. "
            "Unset JUPYTER_PATH, then run: python -m ipykernel install --sys-prefix"
        )
    return "starts, in this environment"


def _settings() -> str:
    from workshop.models.providers import PROVIDERS

    prepare_environment()
    settings = read_settings()
    with tempfile.TemporaryFile(dir=home()):
        pass
    if problems := settings_problems(settings):
        raise WorkshopError("\n".join(problems))
    known = [name for provider in PROVIDERS.values() for name in provider.key_names]
    keys = sorted({name for name in [*settings.from_file, *known] if name.endswith("_API_KEY")})
    lines = [f"WORKSHOP_MODEL={settings.model}, from {origin(settings, 'WORKSHOP_MODEL')}"]
    for name in dict.fromkeys([*NAMES[1:], *keys]):
        if value := settings.get(name):
            is_secret = name.endswith(("KEY", "TOKEN"))
            shown = "(hidden)" if is_secret else re.sub(r"//.*@|\?.*", "//", value)
            lines.append(f"{name}={shown}, from {origin(settings, name)}")
    env_file = settings.folder / ".env"
    return "\n".join([*lines, f"{env_file} {'was read' if env_file.is_file() else 'is not there'}"])


def _expect(got: str, wanted: str) -> str:
    if got != wanted:
        raise WorkshopError(f"Expected {wanted}; got: {got}")
    return "a request went out, and the right answer came back"


async def _mcp_stdio() -> str:
    from workshop.exercises.kit.probes import mcp_server, use_tool

    async with mcp_server(script("05_mcp/math_server.py")) as session:
        return _expect((await use_tool(session, "add", 2, 3))[0], "5")


async def _mcp_http() -> str:
    from workshop.exercises.kit.probes import http_server, use_tool
    from workshop.mcp.session import PersistentSession

    async with http_server(script("05_mcp/math_server.py"), "--port", "0") as server:
        session = PersistentSession("math", {"transport": "streamable_http", "url": server.url})
        try:
            return _expect((await use_tool(session, "add", 2, 3))[0], "5")
        finally:
            await session.close()


async def _a2a() -> str:
    from workshop.a2a.client import connect
    from workshop.exercises.kit.probes import http_server

    async with http_server(script("06_a2a/math_agent.py")) as server:
        return _expect((await (await connect(server.url)).ask("What is 2 + 3?")).text, "5")


async def _model() -> str:
    from langchain_core.messages import HumanMessage
    from langchain_core.tools import tool

    from workshop.models.factory import chat_model
    from workshop.models.failures import CHOOSE_A_TOOL_MODEL as fix

    name, code = read_settings().model, str(100 + secrets.randbelow(900))

    @tool
    def door_code(room: str) -> str:
        """Get the door code of a room."""
        return code

    model = chat_model().bind_tools([door_code])
    if name == RECORDED or name.startswith("replay:"):
        return "the recording can be read. Run `workshop demo` to see that it has what you need"
    messages: list[Any] = [HumanMessage('What is the door code of room "attic"?')]
    messages.append(reply := await model.ainvoke(messages))
    if not (calls := [call for call in reply.tool_calls if call["name"] == "door_code"]):
        raise WorkshopError(f"{name} answers, but did not call the tool that it was given. {fix}")
    messages += [await door_code.ainvoke(call) for call in calls]
    if code not in (await model.ainvoke(messages)).text:
        raise WorkshopError(f"{name} called the tool, but did not use its result. {fix}")
    return f"{name} called a tool and used its result" + " (it is not an LLM)" * (name == PRACTICE)


def _ollama() -> str:
    import httpx

    host = os.environ.get("OLLAMA_HOST", "127.0.0.1:11434").replace("0.0.0.0", "127.0.0.1")
    try:
        url = httpx.URL(host if "://" in host else f"http://{host}")
        if not url.host:
            raise ValueError(host)
        tags = httpx.get(url.copy_with(port=url.port or 11434, path="/api/tags"), timeout=2)
        names = [model["name"] for model in tags.json()["models"]]
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError):
        return "not running, and not needed"
    if not names:
        return "running, with no models. For one that calls tools, run: ollama pull qwen3:8b"
    return f"running, with {', '.join(names)}. To use one: WORKSHOP_MODEL=ollama:{names[0]}"


CHECKS: dict[str, Callable[[], Any]] = {
    "python": _python,
    "versions": _versions,
    "kernel": _kernel,
    "settings": _settings,
    "mcp stdio": _mcp_stdio,
    "mcp http": _mcp_http,
    "a2a": _a2a,
    "model": _model,
    "ollama": _ollama,
}
