"""What `static/steps.js` is given, and a page that holds both it and the script."""

import json
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import escape
from itertools import zip_longest
from pathlib import Path
from typing import Any

from support_desk.step_view import run_file
from support_desk.step_view.frames import UNNAMED, Frame, frames_of
from support_desk.step_view.packing import Packer
from support_desk.step_view.run import Step

STATIC = Path(__file__).parents[1] / "static"
# The page can load nothing, and can call only the server that it came from.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'"
)


def view_data(runs: Sequence[Step], secrets: Iterable[str] = (), **options: Any) -> list[Any]:
    """A packed table whose last entry is {"runs", **options}.

    The options are `step` (where to open), `only` (the kinds of frame to list) and `editable`.
    """
    # By way of the file, so that a page shows just what a saved run would, and no secret.
    runs = run_file.loads(run_file.dumps(runs, secrets))
    lists = [frames_of(root) for root in runs]
    shown = []
    for number, (root, frames) in enumerate(zip(runs, lists, strict=True)):
        run = {
            "title": "" if root.name == UNNAMED else root.name,
            "about": root.details.get("about", {}),
            "root": root.process,
            "frames": [_as_json(frame) for frame in frames],
        }
        if (what_if := root.details.get("what_if")) and what_if.get("of") in range(number):
            pair = lists[what_if["of"]], frames
            run["whatIf"] = what_if | {"differs": first_difference(*pair), "rows": _aligned(*pair)}
        shown.append(run)
    packer = Packer(lambda text, key: text)
    packer.add({"runs": shown, **options})
    return packer.table


def _as_json(frame: Frame) -> dict[str, Any]:
    step = frame.step
    facts = {name: value for name, value in vars(frame).items() if name not in ("step", "shown")}
    if frame.kind in ("model", "tool") and step.end is not None:
        facts["seconds"] = round(step.end - step.start, 3)
    if step.details.get("replayed") and frame.kind != "text":
        facts["replayed"] = True
    if step.details.get("edited"):
        facts["edited"] = True
    return facts | {key: value for key, value in frame.shown.items() if key != "at"}


def first_difference(before: list[Frame], after: list[Frame]) -> int | None:
    """The number of the first step at which two runs do or say something different."""

    def essence(frame: Frame | None) -> Any:
        if frame is None:
            return None
        reply = frame.shown.get("reply", {})
        said = [frame.shown.get(key) for key in ("arguments", "result", "text")]
        return frame.title, reply.get("text"), reply.get("calls"), said

    pairs = enumerate(zip_longest(before, after), 1)
    return next((number for number, (a, b) in pairs if essence(a) != essence(b)), None)


def _aligned(before: list[Frame], after: list[Frame]) -> list[list[int | None]]:
    """For each row of a comparison, a frame's index in each run, so that like stands beside like."""
    same = min(first_difference(before, after) or len(after), len(before), len(after))
    rows: list[list[int | None]] = [[index, index] for index in range(same)]
    keys = [[(f.owner, f.other, f.title) for f in frames[same:]] for frames in (before, after)]
    for _, a, a_end, b, b_end in SequenceMatcher(
        None, keys[0], keys[1], autojunk=False
    ).get_opcodes():
        rows += map(list, zip_longest(range(same + a, same + a_end), range(same + b, same + b_end)))
    return rows


def page(data: list[Any], title: str, below: str = "") -> str:
    """One file that needs no network. `below` is HTML to put under the view."""
    style, script = ((STATIC / f"steps.{kind}").read_text("utf-8") for kind in ("css", "js"))
    # With no "<" in it, no text of the run's can end the script.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style>"
        "<noscript>This page needs its script. In JupyterLab, press Trust HTML.</noscript>"
        f'<div id="view"></div>{below}<script>{script}\nstepView({embedded});</script></html>'
    )
