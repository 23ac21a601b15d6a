"""The MCP project's reference servers, through `workshop demo --mcp` and a strict provider."""

import json
import subprocess
from pathlib import Path

import pytest
from support.processes import one_json_line, workshop
from support.provider import provider, use
from support.strict_provider import calling

pytestmark = pytest.mark.downloads

PACKAGES = Path(__file__).parent / "node_modules/@modelcontextprotocol"
EVERYTHING = str(PACKAGES / "server-everything/dist/index.js")
GIT = ["tool", "run", "--exclude-newer=2026-12-25", "mcp-server-git==2026.10.10"]


def test_each_is_called(course, tmp_path):
    shop = tmp_path / "shop"
    (shop / ".vscode").mkdir(parents=True)
    (shop / "stock.txt").write_text("58 crates")
    (shop / "ledger.txt").write_text("crate\n" * 200_000)
    git = ["git", "-C", shop, "-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Count the crates"], check=True)
    subprocess.run(["uv", *GIT, "--help"], check=True, capture_output=True)  # downloads it
    files = str(PACKAGES / "server-filesystem/dist/index.js")
    servers = {
        "files": {"type": "stdio", "command": "node", "args": [files, "${workspaceFolder}"]},
        "git": {"command": "uv", "args": GIT},
        "time": {"command": "mcp-server-time"},
        "everything": {"command": "node", "args": [EVERYTHING, "stdio"]},
    }
    (shop / ".vscode/mcp.json").write_text(json.dumps({"servers": servers}))
    zones = {"source_timezone": "Asia/Tokyo", "time": "09:00", "target_timezone": "Asia/Kolkata"}
    expected = [
        ("read_text_file", {"path": str(shop / "stock.txt")}, "58 crates"),
        ("read_text_file", {"path": str(shop / "ledger.txt")}, "of 1,200,000 characters"),
        ("git_log", {"repo_path": str(shop)}, "Count the crates"),
        ("convert_time", zones, "T05:30:00+05:30"),
        ("get-sum", {"a": 2, "b": 40}, "42"),
        ("get-tiny-image", {}, "a file (image/png)"),
        ("get-resource-links", {"count": 1}, "[A link to"),
    ]
    with provider(calling(*[(name, arguments) for name, arguments, _ in expected])) as strict:
        use(course, strict.url)
        done = workshop("demo", "Go.", "--json", "--mcp", shop / ".vscode/mcp.json")
    assert "Left out" not in done.stderr
    for call, (name, _, text) in zip(one_json_line(done)["calls"], expected, strict=True):
        assert call["tool"] == name and text in call["result"], call
