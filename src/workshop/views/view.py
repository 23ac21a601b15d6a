"""What every view is: stable plain text, and richer forms for a notebook."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

# Middle tones, with see-through backgrounds, read on light and dark themes alike.
BLUE, PURPLE, GREEN, AMBER, RED, GREY = (
    "#3b82f6", "#a855f7", "#16a34a", "#d97706", "#ef4444", "#7c8594",
)  # fmt: skip


@dataclass(frozen=True)
class View:
    text: str
    rich: dict[str, str] = field(default_factory=dict)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": self.text, **self.rich}

    def __repr__(self) -> str:
        return self.text


def html_view(text: str, html: str) -> View:
    # Without these classes, JupyterLab reads "$5 or $6" in a tool's result as a formula.
    wrapped = f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:72rem">{html}</div>'
    return View(text, {"text/html": wrapped})


def panel(colour: str, html: str) -> str:
    return (
        f'<div style="border-left:4px solid {colour};background:{colour}14;border-radius:4px;'
        f'padding:.4em .8em;margin:.25em 0">{html}</div>'
    )


def text_block(text: str, code: bool = False) -> str:
    font = "font-family:var(--jp-code-font-family,monospace);" if code else ""
    return f'<div style="white-space:pre-wrap;overflow-wrap:anywhere;{font}">{escape(text)}</div>'
