"""Running a notebook in a kernel of its own, apart from the learner's settings and data."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from workshop.exercises.isolation import isolated_settings

CELL_SECONDS = 150
CHECK_SECONDS = 400
"""Longer than any check's own time limit, so that the learner gets the check's message."""


def execute(
    notebook: NotebookNode,
    folder: Path,
    settings: dict[str, str] | None = None,
    as_jupyter_would: bool = False,
    cell_seconds: int = CELL_SECONDS,
    on_cell: Callable[[NotebookNode], object] = id,
) -> NotebookNode:
    """Run every cell, whatever fails, and return the notebook with its outputs."""
    # With no folders to search, "python3" is this interpreter and never another environment's.
    kernels = KernelSpecManager() if as_jupyter_would else KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels),
        allow_errors=True,
        timeout_func=lambda cell: max(cell_seconds, CHECK_SECONDS * ("check(" in cell.source)),
        interrupt_on_timeout=True,
        on_cell_execute=lambda cell, **_: on_cell(cell),
        record_timing=False,
        resources={"metadata": {"path": str(folder)}},
    )
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        open(os.devnull, "w") as quiet,
    ):
        env = {**os.environ, **isolated_settings(home), **(settings or {})}
        return client.execute(env=env, cleanup_kc=True, stdout=quiet, stderr=quiet)


def errors_in(notebook: NotebookNode) -> list[str]:
    return [
        f"{output.ename}: {output.evalue}\nin the cell:\n{cell.source}"
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
