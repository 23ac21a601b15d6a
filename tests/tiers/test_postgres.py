import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import nbformat
import pytest
from support.processes import free_port

from workshop.exercises.execute import errors_in, execute
from workshop.paths import SOLUTIONS

pytestmark = pytest.mark.postgres


@pytest.fixture
def database():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs, port = Path(initdb).resolve().parent, free_port()
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [programs / program, "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")
        try:
            yield f"postgresql://test@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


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
