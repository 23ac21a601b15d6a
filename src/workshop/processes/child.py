"""Runs a script so that it ends with its parent: `python -m workshop.processes.child PID SCRIPT`."""

import contextlib
import gc
import os
import runpy
import sys
import threading
import time
import traceback
from pathlib import Path

import psutil

from workshop import patches

MCP_SERVER_VARIABLE = "WORKSHOP_MCP_SERVER"


def is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def kill_tree(pid: int) -> None:
    """Kill a process and all that it started."""
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with contextlib.suppress(psutil.Error):
                process.kill()


def collect_garbage_less_often() -> None:
    """Imports make many objects and little garbage. Collecting less often speeds them up."""
    gc.set_threshold(50_000, 20, 20)


def _end_with(parent_pid: int) -> None:
    # A killed parent sends no signal, and only polling works on all three systems.
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(parent_pid)
        while is_running(parent):
            time.sleep(0.25)
    kill_tree(os.getpid())


class _PrintsToLog:
    """Standard output for a stdio server: the protocol keeps the pipe, and `print` gets the log."""

    def __init__(self) -> None:
        self.buffer = sys.stdout.buffer

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr, name)


def _report(error: Exception, script: str) -> None:
    """Print the error with the script's own lines only."""
    from workshop.errors import WorkshopError, root_cause

    cause = root_cause(error)
    if isinstance(cause, WorkshopError):
        sys.exit(str(cause))
    own = [line for line in traceback.extract_tb(cause.__traceback__) if line.filename == script]
    sys.exit("".join(traceback.format_list(own) + traceback.format_exception_only(cause)).rstrip())


def run(parent_pid: int, argv: list[str]) -> None:
    sys.argv, script = argv, argv[0]
    threading.Thread(target=_end_with, args=(parent_pid,), daemon=True).start()
    sys.path.insert(0, str(Path(script).parent))
    try:
        if b"mcp" in Path(script).read_bytes():  # other scripts are spared the slow import
            patches.stop_fastmcp_reading_env_file()
        if os.environ.pop(MCP_SERVER_VARIABLE, None):
            from workshop.tracing.tool_spans import trace_mcp_server

            trace_mcp_server()
            sys.stdout = _PrintsToLog()
        runpy.run_path(script, run_name="__main__")
    except Exception as error:
        _report(error, script)


if __name__ == "__main__":
    collect_garbage_less_often()
    run(int(sys.argv[1]), sys.argv[2:])
