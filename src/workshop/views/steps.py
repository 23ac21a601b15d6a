"""The step view in a notebook, and as `demo`'s page. The support desk has the view itself."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from support_desk.step_view import run_file
from support_desk.step_view.frames import Frame, frames_of
from support_desk.step_view.page import first_difference, page, view_data
from support_desk.step_view.redaction import Redactor
from workshop.errors import WorkshopError
from workshop.tracing.runs import Run, known_secrets, roots_of
from workshop.views.data import compact_json
from workshop.views.markdown import markdown_block
from workshop.views.sequence import sequence_view
from workshop.views.timeline import timeline_view
from workshop.views.trace_text import asked, brief
from workshop.views.view import View, html_view, text_block

_IDS_AND_TIMES = re.compile(r'"([\da-f-]{36}|[\d-]{10}T[^"]+|00-[\da-f-]{52})"')
_PROTOCOLS = ["MCP", "A2A"]


def steps_view(runs: Sequence[Run], step: int | None = None) -> View:
    if len(runs) > 1:
        return _framed(runs, "\n".join(run.root.name for run in runs), step=step)
    frames = frames_of(runs[0].root)
    if step is not None and not 1 <= step <= len(frames):
        raise WorkshopError(f"This run has steps 1 to {len(frames)}, and no step {step}.")
    lines = [_line(number, frame) for number, frame in enumerate(frames, 1)]
    if original := runs[0].original:
        what_if = runs[0].root.details["what_if"]
        differs = first_difference(frames_of(original.root), frames)
        found = f"They first differ at step {differs}." if differs else "Nothing differs."
        lines = [f"What if: {what_if['change']}. {found}", *lines[what_if["step"] - 1 :]]
    return _framed(runs, "\n".join(lines) or "Nothing was traced.", step=step)


def _line(number: int, frame: Frame) -> str:
    ends = [frame.owner, frame.other] if frame.outward else [frame.other, frame.owner]
    said = frame.shown.get("result") or frame.shown.get("reply", frame.shown).get("text")
    line = f"{number:>3}  {' → '.join(filter(None, ends))}: {brief(frame.title)}"
    return f"{line}: {brief(said, 50)}" if said else line


def wire_view(run: Run, step: int | None = None) -> View:
    """The step view of the MCP and A2A messages alone."""
    texts = []
    for call in run.steps:
        if messages := call.details.get("wire"):
            texts.append(f"{messages[0]['protocol']} from {call.process}: {brief(asked(call))}")
            texts += [f"{'→' if m['sent'] else '←'} {_gist(m['message'])}" for m in messages]
    text = _IDS_AND_TIMES.sub('"…"', "\n".join(texts)) or "No MCP or A2A message was sent."
    return _framed([run], text, step=step, only=_PROTOCOLS)


def _gist(message: Any) -> str:
    if isinstance(message, dict):
        message = {key: value for key, value in message.items() if key not in ("jsonrpc", "id")}
    return compact_json(message)


def _framed(runs: Sequence[Run], text: str, **options: Any) -> View:
    secrets = known_secrets()
    inner, text = (
        page(view_data(roots_of(runs), secrets, **options), "Steps"),
        Redactor(secrets)(text),
    )
    style = "width:100%;height:36em;border:1px solid #7c859466;border-radius:6px"
    # JupyterLab removes the frame from a notebook that it does not trust. The list stays.
    return html_view(
        text,
        f'<iframe class="ws-steps" title="The run, step by step" sandbox="allow-scripts" '
        f'style="{style}" srcdoc="{escape(inner)}"></iframe>'
        f'<details class="ws-step-list"><summary>As text</summary>{text_block(text, code=True)}</details>',
    )


def trace_page(run: Run) -> str:
    """The step view, with the run's other forms under it."""
    [root] = run_file.loads(run_file.dumps([run.root], known_secrets()))  # with no secret in it
    sections = {
        "Task": text_block(root.input),
        "Answer": markdown_block(root.output) or text_block(root.output),
        "Timeline": timeline_view(root).rich["text/html"],
        "Sequence": sequence_view(root).rich["text/html"],
    }
    below = "".join(f"<section><h2>{name}</h2>{html}</section>" for name, html in sections.items())
    return page(view_data([root]), "Agent Workshop trace", below)
