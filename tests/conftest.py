import pytest

from workshop.course.generate import learner_files
from workshop.course.restore import restore
from workshop.paths import COURSE_VARIABLE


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
