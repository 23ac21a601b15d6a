import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from support.provider import provider, saying, use

from workshop import chat_model, load_script, script
from workshop.models import Reply
from workshop.models.claims import unbacked_claims

TOOLS = ["save_note", "list_notes", "send_message", "cancel_order", "add"]


def after(tool=None, result="ok"):
    call = AIMessage("", tool_calls=[{"id": "1", "name": tool or "", "args": {}}])
    return [HumanMessage("Go."), *([call, ToolMessage(result, tool_call_id="1")] if tool else [])]


@pytest.mark.parametrize(
    ("answer", "messages", "claimed"),
    [
        ("I have saved a note with both.", after(), ["save_note"]),
        ("It is 60. The note has been successfully saved.", after("add"), ["save_note"]),
        ("Note saved!", after("list_notes"), ["save_note"]),
        ("I worked it out and stored it as a note.", after("add"), ["save_note"]),
        ("Your message was sent.", after("send_message", "Error: no route"), ["send_message"]),
        ("The order is now cancelled.", after(), ["cancel_order"]),
        ("I have saved a note.", after("save_note"), []),
        ("I added the note.", after("save_note"), []),
        ("The note could not be saved.", after(), []),
        ("Should it be saved?", after(), []),
        ("Your saved notes are: milk.", after("list_notes"), []),
        ("1. The parcel was sent", after("list_notes", "1. The parcel was sent"), []),
    ],
)
def test_what_counts_as_a_claim(answer, messages, claimed):
    assert unbacked_claims(answer, TOOLS, messages) == claimed


@pytest.mark.parametrize("name", ["_private_tool", "__", "a--b", "x.(y", ""])
def test_a_third_partys_odd_tool_name_is_no_claim(name):
    assert unbacked_claims("I saved it.", [name], after()) == []


def test_the_user_is_told(course, caplog):
    save_note = load_script(script("05_mcp/notes_server.py")).save_note
    with provider(saying(Reply("I saved the note."))) as server:
        use(course, server.url)
        chat_model().bind_tools([save_note]).invoke(after("add"))
    assert "no call to save_note succeeded" in caplog.text
