import os
import shutil
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest
from support.processes import all_end, one_json_line, workshop

from workshop import WorkshopError, script, start
from workshop.processes import deadline, forked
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


@pytest.mark.parametrize("fork", ["on", "off"])
async def test_scripts_of_one_name_run_side_by_side_with_what_they_were_given(
    tmp_path, monkeypatch, fork
):
    monkeypatch.setenv("WORKSHOP_FORK", fork)
    first = await start(echo_in(tmp_path / "a"), "café", env={"GIVEN": "1"})
    monkeypatch.chdir(tmp_path)
    second = await start(echo_in(tmp_path / "b"))
    args, _, given, pid = httpx.get(first.url).json()
    assert (args, given, pid) == (["café"], "1", first.pid)
    assert httpx.get(second.url).json() == [[], os.getcwd(), None, second.pid]
    again = await start("a/server.py")
    assert (first.running, second.running, again.url) == (False, True, first.url)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")
async def test_a_killed_fork_server_is_replaced_and_its_servers_go_on(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKSHOP_FORK", "on")
    first = await start(echo_in(tmp_path / "a"))
    parent = psutil.Process(first.pid).parent()
    assert parent.pid == forked._fork_server.pid
    parent.kill()
    assert all_end([parent])
    second = await start(echo_in(tmp_path / "b"))
    assert [httpx.get(server.url).status_code for server in (first, second)] == [200, 200]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")
async def test_a_forked_script_begins_with_its_libraries_and_collects_garbage(
    tmp_path, monkeypatch
):
    from workshop.processes import fork_server  # needs a package that only Linux installs

    monkeypatch.setenv("WORKSHOP_FORK", "on")
    report = "import gc, sys; print(gc.isenabled(), *sys.modules)"
    (tmp_path / "server.py").write_text(report + ECHO)
    collects, *imported = (await start(tmp_path / "server.py")).log().splitlines()[0].split()
    assert collects == "True"
    # The fork server ignores a failed import, so only this notices a module that was renamed.
    assert set(fork_server.LIBRARIES) <= set(imported)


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
