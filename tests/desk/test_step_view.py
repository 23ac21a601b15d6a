import httpx

from support_desk.client import Client, approve
from support_desk.step_view import run_file
from support_desk.step_view.frames import frames_of
from support_desk.testing import sample_desk
from support_desk.tokens import sign_token
from workshop import chat_model
from workshop.tracing.tool_spans import trace_tools


async def test_a_turn_is_a_saved_run_for_staff_alone_with_no_token_in_it():
    trace_tools()  # as in a notebook, where the course's own spans must not get in between
    async with sample_desk(chat_model()) as desk, httpx.AsyncClient(trust_env=False) as http:
        await Client(desk).say("ada", "Refund order 1001.", approve)
        [turn] = desk.db.run("SELECT id FROM turns")

        async def get(audience, turn=turn["id"]):
            headers = {"Authorization": f"Bearer {sign_token(desk.secret, audience, 'ada')}"}
            return await http.get(f"{desk.url}/api/staff/turns/{turn}/run", headers=headers)

        assert (await get("chat")).status_code == 401
        assert (await get("staff", "none")).status_code == 404
        saved = (await get("staff")).text
        assert "eyJ" not in saved + str(desk.db.run("SELECT * FROM spans"))
    frames = frames_of(run_file.loads(saved)[0])
    titles = [frame.title for frame in frames]
    expected = ["the request", "model answers", "SendMessage", "initialize", "tools/list"]
    expected += [
        "task input required, with a message",
        "asks a person",
        "the person answers",
        "SendMessage",
    ]
    expected += ["task completed", "the answer"]
    remaining = iter(titles)
    assert all(title in remaining for title in expected), titles
    assert "Refund order 1001." in frames[1].shown["prompt"]["messages"][-1]["content"]
    assert frames[titles.index("initialize")].kind == "MCP"
    assert frames[titles.index("SendMessage")].kind == "A2A"
    assert frames[titles.index("the person answers")].shown["answer"]["approved"]
