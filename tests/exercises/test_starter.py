import os
import shutil
import subprocess
import sys

import pytest
from support.processes import eventually, free_port, running
from support.provider import provider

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
