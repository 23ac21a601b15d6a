"""Status lines through a real Redis and a real nginx."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from support.processes import eventually, free_port, is_up, running

from company_scout.agents.agent import Agent, Skill
from workshop.app import serve_in_thread

pytestmark = pytest.mark.servers

NGINX_CONF = Path(__file__).parents[1] / "nginx.conf"


def program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    assert found, f"Install {name}."
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_redis_carries_each_pages_own_lines_and_may_die(scout, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("REDIS_URL", f"redis://127.0.0.1:{port}")
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as redis, scout(tmp_path) as app:
        assert eventually(lambda: listening(port), 60)
        app.chat("List the candidates")
        with ThreadPoolExecutor() as pages:
            one, other = pages.map(app.chat, ["Research Alderpoint", "Research Bellwick"])
        assert {event["via"] for event in one.status + other.status} == {"redis"}
        assert (one.lines[0], one.lines[-1]) == ("Screening the request", "Checking the reply")
        assert one.lines.count("Saved the history of Alderpoint Analytics") == 1
        assert not any("Bellwick" in line for line in one.lines)

        redis.kill()
        redis.wait()
        after = app.chat("Research Alderpoint")
        assert after.state == "completed" and sorted(after.lines) == sorted(one.lines)
        assert {event["via"] for event in after.status} == {"a2a"}


@pytest.mark.parametrize("upstream", ["1.1", "1.0"])
def test_nginx_passes_a_status_line_on_while_the_work_is_still_going(scout, tmp_path, upstream):
    heard = threading.Event()

    async def wait(_):
        return "heard" if await asyncio.to_thread(heard.wait, 60) else "never heard"

    waiter = serve_in_thread(
        Agent("waiter", "Waits.", [Skill("wait", "Wait.", wait, ["wait"])]).app
    )
    with (
        scout(tmp_path, lambda text: f'{text}[agents.waiter]\nurl = "{waiter.url}"\n') as app,
        tempfile.TemporaryDirectory() as prefix,
    ):
        address = f"127.0.0.1:{free_port()}"
        conf = NGINX_CONF.read_text().replace("127.0.0.1:8080", address)
        conf = conf.replace("127.0.0.1:8000", app.url.removeprefix("http://"))
        # The app also asks for no buffering, in a header. The file must be enough by itself.
        conf = conf.replace("http {", "http { proxy_ignore_headers X-Accel-Buffering;")
        # nginx happens to pass on HTTP/1.1's chunks even while it buffers, which would hide a fault.
        conf = conf.replace("proxy_http_version 1.1;", f"proxy_http_version {upstream};")
        Path(prefix, "nginx.conf").write_text(conf)
        with running([program("nginx"), "-p", prefix, "-c", f"{prefix}/nginx.conf"]):
            assert eventually(lambda: is_up(f"http://{address}/"), 60)
            with httpx.Client(base_url=f"http://{address}", timeout=120, trust_env=False) as http:
                with http.stream("POST", "/api/chat", json={"text": "wait"}) as response:
                    for line in response.iter_lines():
                        if line.startswith("data:"):
                            last = json.loads(line[5:])
                            heard.set()
                public = http.get("/api/companies", headers={"Host": "scout.example"})
    waiter.stop()
    assert last["text"] == "heard"
    assert public.status_code == 403
