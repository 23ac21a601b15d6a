import asyncio
import os
import sqlite3
from contextlib import closing

import psutil
import pytest
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from support.processes import all_end, descendants

from workshop import WorkshopError, hold, home, script, start, stdio
from workshop.processes.child import kill_tree

pytestmark = pytest.mark.processes

COUNTER = script("05_mcp/counter_server.py")


async def held(connection):
    return await hold(MultiServerMCPClient({"server": connection}), "server")


async def text(session, tool, **args):
    return (await session.call_tool(tool, args)).content[0].text


async def test_holding_again_replaces_the_server_and_old_tools_follow():
    session = await held(stdio(COUNTER))
    _, count = await load_mcp_tools(session)
    first = psutil.Process(int(await text(session, "process_id")))
    assert [await text(session, "count") for _ in range(2)] == ["1", "2"]
    await held({**stdio(COUNTER), "command": "python"})
    assert all_end([first])
    assert (await count.ainvoke({}))[0]["text"] == "1"


@pytest.mark.parametrize("begin", [start, lambda path: held(stdio(path))], ids=["http", "stdio"])
async def test_a_syntax_error_is_shown(tmp_path, begin):
    (tmp_path / "mine.py").write_text("x = 1\ndef f(:\n")
    with pytest.raises(WorkshopError, match=r'(?s)File "mine.py", line 2.*SyntaxError'):
        await begin(tmp_path / "mine.py")


async def test_notes_survive_a_kill_and_the_server_comes_back():
    session = await held(stdio(script("05_mcp/notes_server.py")))
    await text(session, "save_note", text="naïve ✓")
    servers = [
        child for child in descendants(os.getpid()) if "notes_server" in str(child.cmdline())
    ]
    kill_tree(servers[0].pid)
    assert all_end(servers)
    # The first call may be the one that discovers the death.
    assert [await text(session, "list_notes") for _ in range(2)][-1] == "1. naïve ✓"


@pytest.mark.parametrize(("version", "said"), [(1, "7. kept"), (2, "newer version")])
async def test_notes_by_format_version(version, said):
    with closing(sqlite3.connect(home() / "notes.db")) as db:
        db.executescript(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, text NOT NULL);"
            f"INSERT INTO notes VALUES (7, 'kept'); PRAGMA user_version = {version}"
        )
    assert said in await text(await held(stdio(script("05_mcp/notes_server.py"))), "list_notes")


async def test_a_dead_http_server_is_an_error_result_and_not_a_hang():
    server = await start(script("05_mcp/math_server.py"), "--port", "0")
    session = await held({"transport": "streamable_http", "url": server.url})
    server.stop()
    assert (await text(session, "add", a=1, b=2)).startswith("Error: The MCP server")
    assert (await start(script("05_mcp/math_server.py"), "--port", "0")).url == server.url
    assert await text(session, "add", a=1, b=2) == "3"


async def test_a_taken_port_is_named():
    server = await start(script("04_tools/rates_api.py"))
    port = server.url.rpartition(":")[2]
    with pytest.raises(WorkshopError, match=f"Port {port} is taken"):
        await start(script("05_mcp/math_server.py"), "--port", port)


async def test_print_and_accents_do_no_harm(tmp_path, monkeypatch, caplog):
    noisy = (
        script("05_mcp/noisy_server.py")
        .read_text()
        .replace('"doubling", number,', '"✓ é", end="",')
    )
    (tmp_path / "noisy.py").write_text(noisy, encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    monkeypatch.setattr(asyncio.get_running_loop(), "subprocess_exec", None)  # as on Windows
    session = await held(stdio(tmp_path / "noisy.py"))
    assert await asyncio.wait_for(text(session, "double", number=4), 30) == "8"
    assert "✓ é" in session.log() and caplog.text == ""
