"""Where a `CodeAgent`'s code runs: a new, limited process for each piece."""

import json
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd  # type: ignore[import-untyped]
from smolagents.local_python_executor import CodeOutput, PythonExecutor  # type: ignore[import-untyped]
from smolagents.utils import truncate_content  # type: ignore[import-untyped]

from local_analyst.limits import Limits, Stopped, run_limited
from workshop import WorkshopError

RUNNER = Path(__file__).with_name("runner.py")
MAX_CHARACTERS = 4000


class ProcessExecutor(PythonExecutor):
    """Nothing carries over between pieces, so the code that the user reads is all that runs."""

    def __init__(self, frame: pd.DataFrame, limits: Limits | None = None) -> None:
        self.frame = frame
        self.limits = limits or Limits.from_settings("CODE", seconds=60, megabytes=2000)
        self.figures: list[bytes] = []
        """The PNGs that the latest piece drew."""

    def __call__(self, code_action: str) -> CodeOutput:
        self.figures = []
        with tempfile.TemporaryDirectory(prefix="analyst-", ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            self.frame.to_feather(scratch / "table.feather")
            (scratch / "code.txt").write_text(code_action, encoding="utf-8")
            printed = _short(self.run_in(scratch))
            if not (scratch / "outcome.json").exists():
                raise Stopped("The code ended its own process.")
            # JSON and PNG only: unpickling what the code wrote would run it here.
            outcome = json.loads((scratch / "outcome.json").read_text(encoding="utf-8"))
            if "error" in outcome:
                raise WorkshopError(printed + _short(outcome["error"]))
            self.figures = [png.read_bytes() for png in sorted(scratch.glob("figure?.png"))]
        answered = "answer" in outcome
        return CodeOutput(_short(outcome["answer"]) if answered else None, printed, answered)

    def run_in(self, scratch: Path) -> str:
        """Run the runner on the files in `scratch`, and give what it printed."""
        return run_limited(RUNNER, scratch, self.limits)

    def send_tools(self, tools: dict[str, Any]) -> None:
        """The only tool is final_answer, which the runner has already."""

    def send_variables(self, variables: dict[str, Any]) -> None:
        """The only variable is the table."""


def _short(text: str) -> str:
    return truncate_content(text, MAX_CHARACTERS)
