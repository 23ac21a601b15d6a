import nbformat
import pytest
from support.postgres import postgres

from workshop.course.execute import errors_in, execute
from workshop.paths import SOLUTIONS

pytestmark = pytest.mark.postgres


@pytest.fixture
def database():
    with postgres() as url:
        yield url


def results(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data["text/plain"] for output in outputs if "data" in output]


def test_the_replicas_lesson_gives_the_same_on_postgresql(database):
    import psycopg

    path = SOLUTIONS / "07_orchestrator/further_replicas.ipynb"
    ran = execute(nbformat.read(path, 4), path.parent, {"REPLICA_DATABASE": database})
    assert errors_in(ran) == []
    assert results(ran) == results(nbformat.read(path, 4))
    assert "Ordered 84 green crates" in str(results(ran))
    with psycopg.connect(database) as db:
        assert db.execute("SELECT count(*) FROM tasks").fetchone() == (4,)
        assert db.execute("SELECT count(DISTINCT thread_id) FROM checkpoints").fetchone() == (2,)
