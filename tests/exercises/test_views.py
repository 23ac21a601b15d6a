import pytest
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


def test_a_models_markdown_is_drawn_and_its_plain_form_is_unchanged():
    text = "**Total:** `2*3`\n\n- 2*3*4 and 2**3**2\n- two\n\n| a |\n| - |\n| 1 |\n\n[1]: notes.txt"
    view = view_of(AIMessage(text))
    for drawn in ("<strong>Total:</strong>", "<li>2*3*4 and 2**3**2</li>", "<td>1</td>", "[1]: no"):
        assert drawn in view.rich["text/html"]
    assert view.text.split()[1:] == text.split()


@pytest.mark.parametrize(
    "text",
    [MARKUP, "![a](http://x.invalid/?key=1)", "[a](javascript:alert(1))", "[a](//x.invalid)"],
)
def test_markdown_loads_and_links_nothing(text):
    html = view_of(AIMessage(f"**Look** {text}")).rich["text/html"]
    assert "<strong>" in html and "<img" not in html and "<a" not in html
    assert ("x.invalid" in html) == ("x.invalid" in text)


def test_only_a_models_text_is_read_as_markdown():
    html = view_of([AIMessage("42."), ToolMessage("**raw**", tool_call_id="1")]).rich["text/html"]
    assert ">42.<" in html and "**raw**" in html
