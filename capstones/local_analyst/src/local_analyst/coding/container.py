"""Running each piece of code in a new container, through smolagents' `DockerExecutor`."""

import ast
import base64
import json
import threading
from importlib.metadata import version
from pathlib import Path
from typing import Any

from smolagents import AgentLogger, DockerExecutor, LogLevel  # type: ignore[import-untyped]

from local_analyst.coding.executor import RUNNER, ProcessExecutor
from local_analyst.limits import Limits, Stopped
from local_analyst.paths import fingerprint
from workshop import WorkshopError
from workshop.processes import available_port

LIBRARIES = ["pandas", "pyarrow", "matplotlib", "psutil"]
DOCKERFILE = """FROM python:3.12-slim
RUN pip install jupyter_kernel_gateway ipykernel {libraries} && useradd --create-home analyst
USER analyst
WORKDIR /home/analyst
CMD ["jupyter", "kernelgateway", "--KernelGatewayApp.ip=0.0.0.0", "--KernelGatewayApp.port=8888"]
"""
PART = 3_000_000
"""Bytes sent at a time: the container's server refuses a message of over 10 MB."""

# These two run in the container's kernel, which gives back the value of the last line.
APPEND = "import base64\nwith open({name!r}, 'ab') as file: file.write(base64.b64decode({part!r}))"
RUN = """import base64, json, os, pathlib, subprocess, sys
with open("printed.log", "wb") as log:
    done = subprocess.run([sys.executable, "runner.py"], stdout=log, stderr=log,
                          env={**os.environ, "MPLBACKEND": "Agg", "PYTHONUTF8": "1"})
here = pathlib.Path()
json.dumps({
    "status": done.returncode,
    "printed": open("printed.log", encoding="utf-8", errors="replace").read(100_000),
    "outcome": "".join(file.read_text() for file in here.glob("outcome.json")),
    "figures": [base64.b64encode(f.read_bytes()).decode() for f in sorted(here.glob("figure?.png"))],
})"""


class ContainerExecutor(ProcessExecutor):
    """The same runner, in a container that is sent the table and shares no folder with the user."""

    def run_in(self, scratch: Path) -> str:
        remote = start_container(self.limits)
        late = threading.Event()

        def stop() -> None:
            late.set()
            remote.cleanup()

        # Timed from outside, where the code cannot undo it.
        timer = threading.Timer(self.limits.seconds, stop)
        try:
            for file in [RUNNER, *scratch.iterdir()]:
                _send(remote, file)
            timer.start()
            result = json.loads(ast.literal_eval(remote(RUN).output))
        except Exception as error:  # from smolagents, Docker or the web socket
            if not late.is_set():
                raise Stopped(f"The container stopped answering ({error}).") from error
        finally:
            timer.cancel()
            if late.is_set():
                timer.join()
            else:
                remote.cleanup()
        if late.is_set():
            raise Stopped(f"It was stopped at the time limit of {self.limits.seconds:g} s.")
        if result["status"]:
            raise Stopped(f"Its process died, perhaps out of memory. {result['printed'][-1000:]}")
        # The files are named here, so that the container cannot choose where they go.
        if result["outcome"]:
            (scratch / "outcome.json").write_text(result["outcome"], encoding="utf-8")
        for index, png in enumerate(result["figures"]):
            (scratch / f"figure{index}.png").write_bytes(base64.b64decode(png))
        return result["printed"]


def start_container(limits: Limits) -> Any:
    """For another of smolagents' remote executors, return that one here."""
    dockerfile = DOCKERFILE.format(libraries=" ".join(f"{n}=={version(n)}" for n in LIBRARIES))
    try:
        return DockerExecutor(
            additional_imports=[],
            logger=AgentLogger(LogLevel.OFF),
            port=available_port(),
            image_name=f"local-analyst:{fingerprint(dockerfile.encode())}",
            build_new_image=False,
            dockerfile_content=dockerfile,
            container_run_kwargs={
                "mem_limit": int(limits.megabytes * 1e6),
                "pids_limit": 256,
                "cap_drop": ["ALL"],
                "security_opt": ["no-new-privileges"],
            },
        )
    except RuntimeError as error:
        raise WorkshopError(f"No container started, so the code did not run. {error}") from None


def _send(remote: Any, file: Path) -> None:
    content = file.read_bytes()
    for start in range(0, len(content), PART):
        part = base64.b64encode(content[start : start + PART])
        remote(APPEND.format(name=file.name, part=part))
