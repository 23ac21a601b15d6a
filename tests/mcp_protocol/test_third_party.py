"""`--mcp` with awkward servers, against a provider that refuses what hosted ones refuse."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from langchain.agents import create_agent
from support.processes import WORKSHOP, one_json_line, running, workshop
from support.provider import provider, use
from support.strict_provider import calling

from workshop import WorkshopError, chat_model, connect, script, start
from workshop.mcp import load_server_file, third_party

pytestmark = pytest.mark.slow

ODD_SERVER = Path(__file__).parents[1] / "support/odd_server.py"


def odd(label, **more):
    return {"command": sys.executable, "args": [str(ODD_SERVER), label], **more}


def saved(folder, **servers):
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return folder / "mcp.json"


async def test_every_tool_reaches_its_own_server_under_its_own_name(course, caplog, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-servers")
    path = saved(course, north=odd("north", env={"SHOP": "1"}), south=odd("south"))
    tools = await load_server_file(path)
    assert "'dangling' of 'north' has a bad schema" in caplog.text
    calls = [(tool.name, {"config": "mine"}) for tool in tools]
    with provider(calling(*calls)) as strict:
        use(course, strict.url)
        run = await create_agent(chat_model(), tools).ainvoke({"messages": ["Go."]})
    origins = [(tool.server, tool.original_name) for tool in tools]
    results = dict(zip(origins, json.loads(run["messages"][-1].text), strict=True))

    for server in ("north", "south"):
        for name in (
            "shop.stock/level",
            "shop_stock.level",
            "查询",
            "删除",
            "3d" * 50,
            "configure",
            "either",
        ):
            assert results[server, name] == f"{server} ran {name} {{'config': 'mine'}}"
    north = {name: text for (server, name), text in results.items() if server == "north"}
    assert north["photo"].startswith("A cat:\n[The tool returned a file (image/png)")
    assert "audio/wav" in north["sound"]
    assert north["huge"].endswith("x\n[Cut after 20,000 of 2,000,000 characters. Ask for less.]")
    assert north["nothing"] == "[The tool returned nothing.]"
    assert north["data"] == '{"crates": 7}'
    assert north["fail"] == "Error: out of stock"
    assert '"SHOP": "1"' in north["environment"] and "not-for-servers" not in north["environment"]


async def test_http_servers_filters_and_the_limit_on_tools(tmp_path, caplog, monkeypatch):
    locked = await start(script("05_mcp/locked_server.py"), env={"COUNTER_TOKEN": "sesame"})
    monkeypatch.setenv("COUNTER", "sesame")
    monkeypatch.setattr(third_party, "MAX_TOOLS", 2)
    signed = {"url": locked.url, "headers": {"Authorization": "Bearer ${COUNTER}"}}
    path = saved(
        tmp_path,
        signed={**signed, "disabledTools": ["process_id"]},
        unsigned={"url": locked.url},
        odd=odd("odd", includeTools=["photo", "data"]),
    )
    tools = await load_server_file(path)
    assert [tool.name for tool in tools] == ["count", "photo"]
    assert await tools[0].ainvoke({}) == "1"
    assert "'unsigned' could not be reached" in caplog.text and "valid token" in caplog.text
    assert "1 tool(s) of odd" in caplog.text


async def test_a_file_that_cannot_be_read_raises_the_courses_own_error(tmp_path):
    (tmp_path / "mcp.json").write_text("{")
    with pytest.raises(WorkshopError, match="not valid JSON"):
        await load_server_file(tmp_path / "mcp.json")


async def test_a_server_that_never_answers_is_left_out(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("workshop.mcp.session.THIRD_PARTY_START_SECONDS", 0.5)
    silent = {"command": sys.executable, "args": ["-c", "import time; time.sleep(600)"]}
    assert await load_server_file(saved(tmp_path, silent=silent)) == []
    assert "'silent' did not start, and printed nothing. Try its command" in caplog.text


def test_demo_names_the_servers_that_fail_and_uses_the_rest(course):
    crashes = {"command": sys.executable, "args": ["-c", "raise SystemExit('no licence')"]}
    path = saved(course, gone={"command": "no-such-program"}, crashes=crashes, shop=odd("shop"))
    with provider(calling(("shop_save_note", {}), ("save_note", {"text": "hi"}))) as strict:
        use(course, strict.url)
        done = workshop("demo", "Go.", "--mcp", path, "--json")
    assert json.loads(one_json_line(done)["answer"])[0] == "shop ran save_note {}"
    assert one_json_line(done)["calls"][1]["result"] == "Saved: hi"
    assert "'gone' did not start: there is no program 'no-such-program'" in done.stderr
    assert "'crashes' did not start:\n  no licence" in done.stderr


async def test_serve_does_the_same(course):
    entries = json.loads(script("05_mcp/servers.json").read_text())["mcpServers"]
    command = [*WORKSHOP, "serve", "--json", "--mcp", saved(course, broken={}, **entries)]
    with (
        (course / "errors").open("w") as errors,
        running(command, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        orchestrator = await connect(json.loads(process.stdout.readline())["orchestrator"])
        task = "Convert the time from 'Asia/Tokyo' at '09:00' to 'Asia/Kolkata'."
        assert "T05:30:00+05:30" in (await orchestrator.ask(task)).text
    assert "Left out: The MCP server 'broken' has neither" in (course / "errors").read_text()


@pytest.mark.parametrize("command", ["demo", "serve"])
def test_a_bad_file_is_a_usage_error(tmp_path, command):
    (tmp_path / "mcp.json").write_text("{")
    done = workshop(command, "--mcp", "mcp.json", cwd=tmp_path)
    assert done.returncode == 2 and "mcp.json is not valid JSON" in done.stderr
