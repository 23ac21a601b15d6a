"""The script that runs one piece of a model's code, in its scratch folder.

It imports nothing of the app's, because a container has only this file.
"""

import contextlib
import json
import traceback
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import psutil

MAX_FIGURES = 6


class Answered(BaseException):
    """Not an Exception, so that the code's own `except Exception` lets it through."""


def final_answer(answer: object) -> None:
    raise Answered(str(answer))


def hint(error: BaseException, columns: list[str]) -> str:
    """Advice to add to an error. Without it, a small model repeats the same mistake."""
    if isinstance(error, FileNotFoundError):
        return "\nRead no file: the table is already in the variable df."
    return f"\nThe table's columns are {columns}." if isinstance(error, KeyError) else ""


def main() -> None:
    scratch = Path.cwd()
    code = (scratch / "code.txt").read_text(encoding="utf-8")
    df = pd.read_feather(scratch / "table.feather")
    columns = list(df.columns)
    pd.set_option("display.width", 160, "display.max_columns", 30)
    warnings.filterwarnings("ignore", "FigureCanvasAgg")  # plt.show() has no window to open
    names = {"df": df, "pd": pd, "np": np, "plt": plt, "final_answer": final_answer}
    outcome = {}
    try:
        try:
            exec(compile(code, "<code>", "exec"), {"__name__": "__main__", **names})
        except Answered as answer:
            outcome["answer"] = str(answer)
        for index, number in enumerate(plt.get_fignums()[:MAX_FIGURES]):
            plt.figure(number).savefig(scratch / f"figure{index}.png", dpi=110, bbox_inches="tight")
    except (Exception, SystemExit) as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == "<code>"
        ]
        where = f"Line {lines[-1]}: " if lines else ""
        said = "".join(traceback.format_exception_only(error)).strip()
        outcome = {"error": where + said + hint(error, columns)}
    for started in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            started.kill()
    (scratch / "outcome.json").write_text(json.dumps(outcome), encoding="utf-8")


if __name__ == "__main__":
    main()
