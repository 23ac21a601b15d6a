"""smolagents' real `DockerExecutor`, with a stand-in for Docker: no container runs here.

The stand-in starts a Jupyter server on loopback, which has the container's interface.
"""

import os
import subprocess
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from support.processes import eventually, is_up

from local_analyst.coding.agent import code_agent
from local_analyst.coding.analysis import Analysis
from local_analyst.coding.container import ContainerExecutor
from local_analyst.limits import Limits, Stopped
from local_analyst.tables.reading import read_table
from workshop import WorkshopError, scripted
from workshop.processes import kill_tree


class Container:
    status, short_id, removed = "running", "stand-in", False

    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        host, port = options["ports"]["8888/tcp"]
        flags = [f"--ip={host}", f"--port={port}", "--allow-root", "--ServerApp.port_retries=0"]
        flags.append(f"--IdentityProvider.token={options['environment']['KG_AUTH_TOKEN']}")
        folder.mkdir()
        own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(folder))
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jupyter_server", *flags], cwd=folder, env=os.environ | own
        )
        assert eventually(lambda: is_up(f"http://{host}:{port}/api"), 120)

    def stop(self):
        if self.process.poll() is None:
            kill_tree(self.process.pid)
            self.process.wait()

    def remove(self):
        self.removed = True


@pytest.fixture
def docker(monkeypatch, tmp_path):
    started = []

    def run(image, **options):
        started.append(Container(tmp_path / f"container{len(started)}", options))
        return started[-1]

    client = SimpleNamespace(
        images=SimpleNamespace(get=lambda name: name), containers=SimpleNamespace(run=run)
    )
    module = SimpleNamespace(
        __spec__=ModuleSpec("docker", None),
        from_env=lambda: client,
        errors=SimpleNamespace(DockerException=OSError),
        started=started,
    )
    monkeypatch.setitem(sys.modules, "docker", module)
    monkeypatch.setenv("ANALYST_EXECUTOR", "docker")
    yield module
    for container in started:
        container.stop()


def analysis_of(file, code):
    agent = code_agent(scripted([f"```python\n{code}\n```"], repeat=True), read_table(file))
    return Analysis(agent, "Well?", "scripted")


@pytest.mark.slow
def test_approved_code_runs_in_the_container(docker, tmp_path):
    numbers = np.random.default_rng(0).integers(10**9, size=(300_000, 3))  # sent in several parts
    pd.DataFrame(numbers, columns=list("abc")).to_csv(tmp_path / "t.csv", index=False)
    code = "import os; print(os.getcwd()); df.head().plot(); final_answer(df['c'].sum())"
    analysis = analysis_of(tmp_path / "t.csv", code)
    assert (analysis.advance().proposal.code, docker.started) == (code, [])
    report = analysis.advance()
    [container] = docker.started
    assert report.text == f"{numbers[:, 2].sum()}\n(The user is shown 1 chart(s).)"
    assert report.evidence[1].content == str(container.folder.resolve())
    assert report.evidence[2].kind == "figure"
    assert container.removed and "volumes" not in container.options


@pytest.mark.slow
def test_the_time_limit_ends_the_container(docker):
    with pytest.raises(Stopped, match="time limit of 2 s"):
        ContainerExecutor(pd.DataFrame({"n": [1]}), Limits(2, 2000))("while True: pass")
    assert docker.started[0].removed


def test_without_docker_the_code_does_not_run_at_all(docker, saved, tmp_path):
    def not_running():
        raise OSError

    docker.from_env = not_running
    analysis = analysis_of(saved("n\n1\n"), f"open({str(tmp_path / 'ran')!r}, 'w')")
    analysis.advance()
    assert "make sure Docker is running" in analysis.advance().evidence[-1].content
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("choice", "said"), [("docker", "--with docker"), ("dokcer", "takes process or docker")]
)
def test_a_choice_that_cannot_be_met_is_refused(monkeypatch, saved, choice, said):
    monkeypatch.setitem(sys.modules, "docker", None)
    monkeypatch.setenv("ANALYST_EXECUTOR", choice)
    with pytest.raises(WorkshopError, match=said):
        analysis_of(saved("n\n1\n"), "1")
