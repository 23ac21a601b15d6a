from langchain_core.messages import AIMessage, ToolMessage

from workshop.exercises.verdict import Verdict, verdict_view
from workshop.mcp.raw_stdio import Line
from workshop.views.display import view_of

MARKUP = '<img src=x onerror="alert(1)">'


def test_markup_stays_text():
    asks = AIMessage(MARKUP, tool_calls=[{"name": MARKUP, "args": {"a": MARKUP}, "id": "1"}])
    for view in [
        view_of([asks, ToolMessage(MARKUP, tool_call_id="1")]),
        view_of([Line(False, MARKUP)]),
        verdict_view(Verdict("f", "failed", MARKUP), [("Hint", MARKUP)]),
    ]:
        assert "<img" not in view.rich["text/html"]
        assert "&lt;img" in view.rich["text/html"]
        assert MARKUP in view.text
