"""The fork server: it imports an agent's libraries once, then copies itself for each server.

Imports are nearly all of a server's start. It reads one job a line, and prints each new pid.
"""

import contextlib
import gc
import json
import os
import signal
import sys
from importlib import import_module, invalidate_caches
from typing import Any

from setproctitle import setproctitle

from workshop.processes import child

LIBRARIES = [
    "langchain.agents",
    "langchain_mcp_adapters.client",
    "workshop.a2a.server",
    "workshop.models.factory",
    # The modules above import these on first use, so every copy would otherwise do it again.
    "openai.resources.chat",
    "opentelemetry.sdk.trace.export",
    "uvicorn.protocols.http.auto",
]


def main() -> None:
    gc.disable()  # imports make little garbage, so looking for it would only slow them down
    for library in LIBRARIES:
        with contextlib.suppress(Exception):  # a script that needs it will report the error itself
            import_module(library)
    setproctitle("workshop fork server")  # the first call must precede any change to os.environ
    gc.freeze()  # so that the copies go on sharing this memory
    gc.enable()
    child.collect_garbage_less_often()  # the copies inherit this, for their own imports
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system clears away copies that end
    # The input ends when the process that started this one does.
    while line := sys.stdin.readline():
        if pid := os.fork():
            print(pid, flush=True)
        else:
            return _run(json.loads(line))


def _run(job: dict[str, Any]) -> None:
    """In the copy: take on all that a new process would have been given, and run the script."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    with open(os.devnull) as nothing, open(job["log"], "ab") as log:
        for number, file in enumerate([nothing, log, log]):
            os.dup2(file.fileno(), number)
    os.chdir(job["cwd"])
    os.environ.clear()
    os.environ.update(job["env"])
    invalidate_caches()
    setproctitle(" ".join(["python", *job["argv"]]))  # what `ps` shows
    child.run(job["parent"], job["argv"])


if __name__ == "__main__":
    main()
