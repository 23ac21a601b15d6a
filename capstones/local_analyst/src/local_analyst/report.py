"""What a tool gives back: words for the model, and evidence for the user."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from mcp.types import CallToolResult, TextContent

REJECTED = "The user rejected the code, so it was not run."
REJECTED_TITLE = "You rejected this code, so it did not run"


@dataclass(frozen=True)
class Evidence:
    """One piece of evidence. Rows start with their headings; a figure is its file's name."""

    kind: Literal["text", "code", "rows", "figure"]
    title: str
    content: Any


@dataclass(frozen=True)
class Proposal:
    """Code that has not run. Its ticket is good for one decision, on this code only."""

    ticket: str
    code: str
    author: str


@dataclass(frozen=True)
class Report:
    text: str
    evidence: list[Evidence] = field(default_factory=list)
    proposal: Proposal | None = None

    def for_mcp(self) -> CallToolResult:
        """The adapters hand `content` to the model, and keep `structuredContent` from it."""
        return CallToolResult(
            content=[TextContent(type="text", text=self.text)], structuredContent=asdict(self)
        )


def visible(code: str) -> str:
    """Code with its invisible characters spelled out: they can make it read as other code."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in code)
