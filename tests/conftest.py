import asyncio
import inspect

import pytest

from workshop.course.generate import learner_files
from workshop.course.restore import restore
from workshop.paths import COURSE_VARIABLE
from workshop.runtime.held_mcp import release_all
from workshop.runtime.servers import stop_servers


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


@pytest.fixture(scope="session")
def fresh_files():
    return learner_files()


@pytest.fixture
def course(tmp_path, monkeypatch, fresh_files):
    """A new course folder, with a name as awkward as a real one."""
    folder = tmp_path / "my café course"
    restore(folder / "modules", fresh_files)
    monkeypatch.setenv(COURSE_VARIABLE, str(folder))
    monkeypatch.delenv("WORKSHOP_MODEL")
    return folder
