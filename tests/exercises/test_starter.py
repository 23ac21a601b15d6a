import os
import shutil
import subprocess
import sys

import pytest
from langchain.agents import create_agent
from support.processes import eventually, free_port, running
from support.provider import provider

from workshop import call, load_script, scripted
from workshop.exercises.checks.sample_tools import double
from workshop.paths import SOLUTIONS


@pytest.mark.slow
def test_the_starter_runs_on_its_own(tmp_path):
    folder = shutil.copytree(SOLUTIONS / "07_orchestrator/starter", tmp_path / "starter")
    assert not any("workshop" in path.read_text() for path in folder.glob("*.py"))
    port = free_port()
    log = tmp_path / "log"
    with provider() as model, log.open("w") as output:
        env = {**os.environ, "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
        command = [sys.executable, "specialist.py", "openai:m", str(port)]
        with running(command, cwd=folder, env=env, stderr=output):
            assert eventually(lambda: "running on" in log.read_text(), 90), log.read_text()
            task, url = "Count the words in 'a b c'", f"http://127.0.0.1:{port}"
            command = [sys.executable, "lead.py", "openai:m", task, url]
            assert subprocess.check_output(command, cwd=folder, env=env, text=True) == "3\n"


async def test_the_starters_guard_refuses_only_a_repeat():
    guard = load_script(SOLUTIONS / "07_orchestrator/starter/guard.py").refuse_repeats
    model = scripted([*(call("double", number=n) for n in (1, 2, 1)), "Done."])
    run = await create_agent(model, [double], middleware=[guard]).ainvoke({"messages": ["Go."]})
    results = [message.text[:5] for message in run["messages"] if message.type == "tool"]
    assert results == ["2", "4", "Error"]
