"""The profile's charts, as one picture."""

import io
import warnings

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from local_analyst.tables.profile import Json

MAX_PANELS = 9
BLUE = "#3b76c4"


def draw(frame: pd.DataFrame, found: Json) -> bytes | None:
    """A PNG: how the first columns' values are spread, and the most correlated pair."""
    columns = [column for column in found["columns"] if column["type"] != "empty"]
    pairs = found["correlations"][:1]
    columns = columns[: MAX_PANELS - len(pairs)]
    if not (panels := len(columns) + len(pairs)):
        return None
    across = 4 if panels in (4, 7, 8) else min(panels, 3)
    down = -(-panels // across)
    figure = Figure((2.7 * across, 2.1 * down), layout="constrained")
    axes = [figure.add_subplot(down, across, n + 1) for n in range(panels)]
    for panel, column in zip(axes, columns, strict=False):
        _spread(panel, frame[column["name"]].dropna(), column["type"])
        _title(panel, column["name"])
    for pair in pairs:
        x, y = pair["columns"]
        some = frame.sample(min(len(frame), 2000), random_state=0)
        axes[-1].scatter(some[x], some[y], s=6, alpha=0.5, color="#d9822b", linewidths=0)
        _title(axes[-1], f"{y} against {x}")
    png = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # a letter that the font lacks is drawn as a box
        figure.savefig(png, format="png", dpi=110)
    return png.getvalue()


def _spread(panel: Axes, values: pd.Series, kind: str) -> None:
    panel.locator_params("y" if kind in ("number", "date") else "x", integer=True)  # the counts
    if kind == "number":
        # Equal bins, as matplotlib would make them, but also for a range too narrow to divide.
        low, high = float(values.min()), float(values.max())
        margin = max(0.5 * (low == high), abs(high) * 1e-12)
        panel.hist(values, bins=np.linspace(low - margin, high + margin, 25).tolist(), color=BLUE)
    elif kind == "date":
        panel.hist(values.to_numpy(), bins=12, color=BLUE)
        panel.set_xticks(
            [values.min(), values.max()], [str(values.min())[:10], str(values.max())[:10]]
        )
    else:
        top = values.value_counts().head(6).iloc[::-1]
        panel.barh(range(len(top)), top, color=BLUE)
        # parse_math=False here and below: a "$" in the user's text is not the start of a formula.
        panel.set_yticks(range(len(top)), [str(v)[:16] for v in top.index], parse_math=False)


def _title(panel: Axes, text: str) -> None:
    panel.set_title(text[:32], size=10, loc="left", parse_math=False)
    panel.tick_params(labelsize=8)
    panel.spines[["top", "right"]].set_visible(False)
