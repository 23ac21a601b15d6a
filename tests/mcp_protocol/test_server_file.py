"""An mcpServers file, as hosts and people save it."""

import json
from pathlib import Path

import pytest

from support_desk.interop import InteropError
from support_desk.interop.server_entry import listed_server
from support_desk.interop.server_file import read_entries

ENTRY = {"command": "npx", "args": ["-y", "https://example.org/a//b", "/* x */", ",]"]}
BODY = json.dumps({"café": ENTRY}, indent=2, ensure_ascii=False)
CLEAN = f'{{"mcpServers": {BODY}}}'


def connection(entry, path=Path("servers.json")):
    return listed_server("a", entry, path).connection


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f'// Mine, in "C:\\Users"\n{{"mcpServers": /* all\nof them */ {BODY}, // end\n}}'.encode(),
        f'{{"inputs": [], "servers": {BODY}}}'.encode(),
        f'{{"editor.fontSize": 14, "mcp": {{"servers": {BODY}}}}}'.encode(),
        f'{{"context_servers": {BODY}}}'.encode(),
        json.dumps(
            {"mcpServers": {"café": ENTRY, "b": {"disabled": True}, "c": {"enabled": False}}}
        ).encode(),
    ],
    ids=["clean", "bom", "utf-16", "comments", "vscode", "settings", "zed", "switched off"],
)
def test_each_saved_form_gives_the_same_servers(tmp_path, saved):
    (tmp_path / "mcp.json").write_bytes(saved)
    assert read_entries(tmp_path / "mcp.json") == {"café": ENTRY}


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b"", "not valid JSON"),
        (b'/* a\nb */ {"mcpServers":\n{"a" 1}}', "line 3"),
        (rb'{"mcpServers": {"a": {"command": "C:\Python\python.exe"}}}', "double each backslash"),
        (b'{"mcpServers": {"a": {}, "a": {}}}', '"a" appears twice'),
        (CLEAN.encode("cp1252"), "as UTF-8"),
        (b'{"mcpServers": {}}', "lists no servers"),
        (b"[]", "lists no servers"),
        (b'{"mcp": {"excluded": "a"}, "mcpServers": {"a": {}}}', "should be a list"),
        (b"[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(tmp_path, saved, said):
    (tmp_path / "mcp.json").write_bytes(saved)
    with pytest.raises(InteropError, match=said):
        read_entries(tmp_path / "mcp.json")


@pytest.fixture
def user_home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setattr(Path, "home", lambda: home)
    return home


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


GEMINI, CLAUDE = "project/.gemini/settings.json", "project/.mcp.json"


@pytest.mark.parametrize(
    ("listed_in", "switched_off_in", "switch"),
    [
        ("copy.json", "copy.json", {"mcp": {"excluded": ["Cellar"]}}),
        (GEMINI, GEMINI, {"mcp": {"allowed": ["pantry"]}}),
        (GEMINI, GEMINI, {"excludeMCPServers": ["Cellar"]}),
        (GEMINI, "home/.gemini/settings.json", {"mcp": {"excluded": ["cellar"]}}),
        (GEMINI, "home/.gemini/mcp-server-enablement.json", {"cellar": {"enabled": False}}),
        (CLAUDE, "project/.claude/settings.local.json", {"disabledMcpjsonServers": ["Cellar"]}),
        (CLAUDE, "home/.claude.json", {"disabledMcpServers": ["Cellar"]}),
    ],
)
def test_a_server_that_its_owner_switched_off_is_left_out(
    tmp_path, user_home, listed_in, switched_off_in, switch
):
    servers = {"mcpServers": {"pantry": ENTRY, "Cellar": ENTRY}}
    assert list(read_entries(path := save(tmp_path / listed_in, servers))) == ["pantry", "Cellar"]
    if switched_off_in == "home/.claude.json":
        switch = {"projects": {path.parent.as_posix(): switch}}
    save(tmp_path / switched_off_in, switch | (servers if switched_off_in == listed_in else {}))
    assert list(read_entries(path)) == ["pantry"]


@pytest.mark.parametrize("name", [".cursor/mcp.json", ".gemini/settings.json", ".mcp.json"])
def test_a_file_for_all_projects_does_not_open_the_home_folder(
    tmp_path, user_home, monkeypatch, name
):
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    made = connection({"command": "x", "args": ["${workspaceFolder}"]}, user_home / name)
    assert (made["cwd"], made["args"]) == (project, [str(project)])


def test_variables_and_the_folder_of_an_editors_project(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", "north")
    (tmp_path / "keys.env").write_text("A=file\nB=file\n")
    entry = {
        "command": "npx -y 'a b'",
        "args": ["${workspaceFolder}", "${SHOP}-${env:SHOP}", "${UNSET_ONE:-south}", 8080],
        "env": {"B": "entry", "DEBUG": True, "PORT": 1, "GONE": None},
        "envFile": "keys.env",
        "autoApprove": [],
    }
    made = connection(entry, tmp_path / ".vscode/mcp.json")
    assert (made["command"], made["cwd"]) == ("npx", tmp_path)
    assert made["args"] == ["-y", "a b", str(tmp_path), "north-north", "south", "8080"]
    assert made["env"].items() >= {"A": "file", "B": "entry", "DEBUG": "true", "PORT": "1"}.items()
    assert "SHOP" not in made["env"] and "GONE" not in made["env"]


@pytest.mark.parametrize(
    ("entry", "transport"),
    [
        ({"url": "http://127.0.0.1/mcp"}, "streamable_http"),
        ({"type": "http", "url": "http://127.0.0.1/sse"}, "streamable_http"),
        ({"type": "streamableHttp", "serverUrl": "http://127.0.0.1/mcp"}, "streamable_http"),
        ({"httpUrl": "http://127.0.0.1/mcp"}, "streamable_http"),
        ({"url": "http://127.0.0.1/sse"}, "sse"),
        ({"type": "sse", "url": "http://127.0.0.1/events"}, "sse"),
    ],
)
def test_the_transport_of_an_address(entry, transport):
    assert connection(entry)["transport"] == transport


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({}, 'neither a "command" nor a "url"'),
        ("npx", "should be an object"),
        ({"command": "x", "args": "-y"}, 'bad "args"'),
        ({"type": "pigeon", "url": "x"}, 'bad "type"'),
        ({"command": "x", "cwd": "nowhere"}, "not a folder"),
        ({"command": "x", "envFile": "nowhere"}, "needs the file"),
        ({"command": "C:\temp\new.exe"}, "double each backslash"),
        ({"command": "x", "args": ["D:\notes\files"]}, "double each backslash"),
        ({"command": "x", "env": {"DATA": "C:\temp"}}, "double each backslash"),
        ({"command": "${UNSET_ONE}"}, "needs the variable UNSET_ONE"),
        ({"command": "x", "env": {"KEY": "${input:key}"}}, "asks its editor"),
    ],
)
def test_a_bad_entry_is_named_with_its_cause(entry, said):
    with pytest.raises(InteropError, match=f"server 'a' .*{said}"):
        connection(entry)


def test_a_bare_variable(monkeypatch):
    monkeypatch.setenv("LABEL", "larder")
    entry = {"command": "x", "args": ["$LABEL"], "env": {"A": "$LABEL", "B": "pa$sword $LABEL"}}
    found = connection(entry)
    assert (found["env"]["A"], found["env"]["B"]) == ("larder", "pa$sword larder")
    assert found["args"] == ["$LABEL"]
    assert connection(entry, Path(".gemini/settings.json"))["args"] == ["larder"]
    with pytest.raises(InteropError, match="needs the variable UNSET_LABEL"):
        connection({"command": "x", "env": {"A": "$UNSET_LABEL"}})


def test_claude_codes_servers_for_this_folder(tmp_path, monkeypatch):
    section = {"mcpServers": {"own": ENTRY, "off": ENTRY}, "disabledMcpServers": ["off"]}
    (path := tmp_path / ".claude.json").write_text(
        json.dumps({"projects": {tmp_path.as_posix(): section}})
    )
    with pytest.raises(InteropError, match="only for other folders"):
        read_entries(path)
    monkeypatch.chdir(tmp_path)
    assert read_entries(path) == {"own": ENTRY}


def test_codexs_toml(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", "sesame")
    (path := tmp_path / "config.toml").write_text("""
        [mcp_servers.shop]
        url = "https://shop.example/mcp"
        bearer_token_env_var = "SHOP"
        disabled_tools = ["pay"]
        [mcp_servers.off]
        enabled = false
    """)
    [(name, entry)] = read_entries(path).items()
    server = listed_server(name, entry, path)
    assert server.connection["headers"] == {"Authorization": "Bearer sesame"}
    assert (server.allows("look"), server.allows("pay")) == (True, False)
