"""Keeps every test, notebooks included, apart from the learner's settings and work."""

import asyncio
import inspect
import os
import signal
import tempfile
from pathlib import Path

import pytest

from workshop.exercises.isolation import isolated_settings
from workshop.mcp.session import release_all
from workshop.paths import COURSE_VARIABLE
from workshop.processes.child import collect_garbage_less_often
from workshop.processes.servers import stop_servers

RICH_FORMS = ("text/html", "text/markdown", "text/vnd.mermaid", "stderr")
SETTINGS = ("WORKSHOP_", "LANGSMITH_", "LANGCHAIN_", "OTEL_", "OPENAI_", "TAVILY_")
SETTINGS += ("KNOWLEDGE_", "ANALYST_", "SCOUT_", "REDIS_", "NEO4J_")
LESSONS_THAT_DOWNLOAD = ("further_the_next_mcp", "further_the_inspector")
LESSONS_THAT_DOWNLOAD += ("further_trace_viewer", "further_with_other_frameworks")

collect_ignore_glob = ["capstones/*/lesson"]

_scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def pytest_configure():
    for name in list(os.environ):
        if name.startswith(SETTINGS) or name.endswith(("_API_KEY", "_TOKEN")):
            del os.environ[name]
    # A shell's background job ignores Ctrl+C, and the programs that tests start would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    collect_garbage_less_often()
    os.environ["OTEL_INSTRUMENTATION_A2A_SDK_ENABLED"] = "false"
    os.environ["OLLAMA_HOST"] = "http://"  # no address, so that doctor asks nobody
    # An empty course folder has no .env to find.
    os.environ[COURSE_VARIABLE] = _scratch.name


def pytest_unconfigure():
    _scratch.cleanup()


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += RICH_FORMS


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":  # a notebook's cells share one kernel, so one worker
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        if any(lesson in item.nodeid for lesson in LESSONS_THAT_DOWNLOAD):
            item.add_marker(pytest.mark.downloads)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A new home for each test, set before nbval starts a notebook's kernel."""
    if item.path.suffix != ".ipynb" or item.cell_num == 0:
        os.environ.update(isolated_settings(Path(tempfile.mkdtemp(dir=_scratch.name))))


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs async tests, and ends whatever they started."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None

    async def run():
        try:
            await test(
                **{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}
            )
        finally:
            stop_servers()
            await release_all()

    asyncio.run(run())
    return True
