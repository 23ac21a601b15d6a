import asyncio
from pathlib import Path

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import new_text_message
from a2a.types import CancelTaskRequest, GetTaskRequest, Role, SendMessageRequest, TaskState

from workshop import WorkshopError, connect, script, start

pytestmark = pytest.mark.processes

ODD_AGENT = Path(__file__).parents[1] / "support/odd_agent.py"


async def test_each_way_that_a_task_can_end():
    remote = await connect((await start(ODD_AGENT)).url)
    assert remote.as_tool().name == "ask_odd_agent"
    slow = asyncio.create_task(remote.ask("dawdle"))  # past the SDK's own five seconds
    for task, state, said in [
        ("", "rejected", "The task is empty"),
        ("loop", "failed", "step limit"),
        ("crash", "failed", "Its log has the reason"),
        ("silence", "failed", "without an answer"),
    ]:
        answer = await remote.ask(task)
        assert (answer.state, said in answer.text) == (state, True), answer

    question = await remote.ask("ask")
    assert (question.state, question.text) == ("input_required", "Which one?")
    answer = await remote.ask("red", task_id=question.task_id)
    assert (answer.text, [use.tool for use in answer.calls]) == ("You chose red.", ["enquire"])
    with pytest.raises(WorkshopError, match="refused the request"):
        await remote.ask("blue", task_id=question.task_id)

    told = await remote.ask("My name is Ada.")
    assert "Ada" in (await remote.ask("What is my name?", context_id=told.context_id)).text
    assert "Ada" not in (await remote.ask("What is my name?")).text
    assert (await slow).text == "Late."


async def test_get_cancel_and_a_kill_in_mid_task():
    server = await start(ODD_AGENT)
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        client = await create_client(server.url, ClientConfig(httpx_client=http))
        request = SendMessageRequest(message=new_text_message("sleep", role=Role.ROLE_USER))
        events = client.send_message(request)
        task_id = (await anext(events)).task.id
        working = (await anext(events)).status_update.status.state
        assert (await client.get_task(GetTaskRequest(id=task_id))).status.state == working
        assert working == TaskState.TASK_STATE_WORKING
        await client.cancel_task(CancelTaskRequest(id=task_id))
        last = [event async for event in events][-1]
        assert last.status_update.status.state == TaskState.TASK_STATE_CANCELED

    asking = asyncio.create_task((await connect(server.url)).as_tool().ainvoke({"task": "sleep"}))
    await asyncio.sleep(0.5)
    server.stop()
    assert await asking == "Error: The Odd Agent agent did not answer."
    with pytest.raises(WorkshopError, match="Is it running"):
        await connect(server.url)


async def test_status_lines_reach_the_caller_in_order_before_the_answer():
    remote = await connect((await start(script("06_a2a/math_agent.py"))).url)
    heard, loop = [], asyncio.get_running_loop()
    answer = await remote.ask(
        "What is (3 + 5) * 12?",
        on_status=lambda line: heard.append((line.partition("(")[0], asyncio.get_running_loop())),
    )
    assert (answer.text, heard) == ("96", [("add", loop), ("multiply", loop)])
