import os
import shutil
from types import SimpleNamespace

import httpx
import pytest
from support.processes import one_json_line, workshop

from workshop import WorkshopError, script, start
from workshop.processes import deadline, spawn
from workshop.processes.deadline import Deadline

pytestmark = pytest.mark.processes

ECHO = """
import os, sys
from starlette.responses import JSONResponse
from workshop import serve_http
serve_http(JSONResponse([sys.argv[1:], os.getcwd(), os.environ.get("GIVEN"), os.getpid()]))
"""


def echo_in(folder):
    folder.mkdir()
    (folder / "server.py").write_text(ECHO)
    return folder / "server.py"


async def test_scripts_of_one_name_run_side_by_side_with_what_they_were_given(
    tmp_path, monkeypatch
):
    first = await start(echo_in(tmp_path / "a"), "café", env={"GIVEN": "1"})
    monkeypatch.chdir(tmp_path)
    second = await start(echo_in(tmp_path / "b"))
    args, _, given, pid = httpx.get(first.url).json()
    assert (args, given, pid) == (["café"], "1", first.pid)
    assert httpx.get(second.url).json() == [[], os.getcwd(), None, second.pid]
    again = await start("a/server.py")
    assert (first.running, second.running, again.url) == (False, True, first.url)


async def test_a_script_that_stops_keeps_its_exit_status(tmp_path):
    (tmp_path / "server.py").write_text("raise SystemExit(7)")
    server = spawn(tmp_path / "server.py")
    assert server.process.wait() == 7


async def test_a_full_disk_is_named(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(WorkshopError, match="disk that holds .* is full"):
        await start(script("06_a2a/math_agent.py"))


@pytest.mark.parametrize(
    ("share", "ends_at", "too_busy"), [(2.0, 10, False), (0.5, 20, False), (0.01, 41, True)]
)
def test_a_deadline_counts_only_time_that_the_work_could_use(monkeypatch, share, ends_at, too_busy):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(deadline, "_available_cpu_seconds", lambda: clock.now * share)
    limit = Deadline(10)
    while not limit.passed():
        clock.now += 1
    assert (clock.now, limit.too_busy) == (ends_at, too_busy)


@pytest.mark.slow
def test_a_utf16_env_file_stops_no_server_in_the_course_folder(course):
    (course / ".env").write_text("WORKSHOP_MODEL=practice\n", encoding="utf-16")
    report = one_json_line(workshop("doctor", "--json", cwd=course))
    assert [found for found in report["checks"] if not found["ok"]] == []
