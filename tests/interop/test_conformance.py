"""MCP's own conformance suite against the course's HTTP server. docs/protocols.md gives the result."""

import json
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from workshop import script, start

pytestmark = pytest.mark.downloads

HERE = Path(__file__).parent
SUITE = ["node", HERE / "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server"]
NOT_OFFERED = {
    "logging-set-level",
    "tools-call-with-logging",  # it begins by setting the log level
    "completion-complete",
    "resources-subscribe",
    "resources-unsubscribe",
}
NEED_NO_FIXTURES = {"server-initialize", "ping", "tools-list", "resources-list", "prompts-list"}
NEED_NO_FIXTURES |= {"server-sse-multiple-streams", "dns-rebinding-protection"}


def outcomes(url, folder):
    """Whether each scenario passed."""
    done = subprocess.run(
        [*SUITE, "--url", url], cwd=folder, capture_output=True, encoding="utf-8", timeout=600
    )
    found = re.findall(r"^([✓✗]) ([\w-]+): \d+ passed", done.stdout, re.M)
    assert len(found) == 30, done.stdout + done.stderr
    return {name: mark == "✓" for mark, name in found}


async def test_the_math_server_passes_what_needs_no_fixtures_and_offers_nothing_untested(tmp_path):
    url = (await start(script("05_mcp/math_server.py"), "--port", "0")).url
    passed = outcomes(url, tmp_path)
    assert [name for name in NEED_NO_FIXTURES if not passed[name]] == []

    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    reply = httpx.post(
        url,
        json={"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello},
        headers={"Accept": "application/json, text/event-stream"},
        trust_env=False,
    )
    offered = json.loads(reply.text.partition("data:")[2])["result"]["capabilities"]
    assert not ({"logging", "completions"} & set(offered) or offered["resources"]["subscribe"])


async def test_with_the_fixtures_it_fails_only_the_features_that_it_does_not_offer(tmp_path):
    passed = outcomes((await start(HERE / "conformance_fixtures.py")).url, tmp_path)
    assert {name for name in passed if not passed[name]} == NOT_OFFERED
