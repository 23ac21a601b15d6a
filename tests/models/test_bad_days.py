import logging
import os
import time
from functools import partial

import httpx2
import pytest
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from support.dialects import chat_completion, chat_completions
from support.processes import free_port, one_json_line, workshop
from support.provider import KEY, failing, in_turn, provider, saying, use, well_behaved

from workshop import WorkshopError, chat_model, home
from workshop.models.reply import Call, Reply
from workshop.models.request import content_of
from workshop.models.thinking import ThinkingFilter

BROKEN = saying(Reply(calls=(Call("multiply", '{"a": 6, "b"'),)))


def cut_off(body):
    """The start of a reply, and then the connection ends."""
    whole = well_behaved(body)
    if body.get("stream"):
        start = "".join(f"{event}\n\n" for event in whole.text.split("\n\n")[:2])
        return httpx2.Response(200, text=start, headers={"content-type": "text/event-stream"})
    return httpx2.Response(200, content=whole.content[:40], headers=whole.headers)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (failing(400, "The model m has been decommissioned"), "was not found"),
        (failing(400, "m does not support tools"), "cannot call tools"),
        (failing(400, f"Too long for {KEY}"), r"refused the request \(400\): Too long for \[key\]"),
        (failing(404, "No endpoints found that support tool use."), "cannot call tools"),
        (failing(500, "tools param requires --jinja flag"), "cannot call tools"),
        (failing(400, "Thinking mode does not support this tool_choice"), "refused the request"),
        (failing(400, "Invalid schema for tool f: anyOf is not supported"), "refused the request"),
        (failing(400, "Function tools with effort are not supported here"), "refused the request"),
        (saying(Reply("<think>Still thinking")), "empty reply"),
        (lambda body: chat_completion(body, {"content": "<think>Hm"}, "length"), "token limit"),
        (failing(402, "Pay up"), "no credit left"),
        (failing(429, "Later", retry_after="3600"), "rate-limited"),
        (failing(429, "Later", retry_after="1"), "rate-limited"),
        (cut_off, "cut short"),
        (BROKEN, "broken JSON for multiply"),
        (saying(Reply("")), "empty reply"),
        (saying(Reply('<tool_call>{"name": "multiply", "arguments": {}}')), "as text"),
        (lambda _: httpx2.Response(200, text="<html>Log in to the Wi-Fi"), "workshop doctor"),
    ],
)
def test_one_line_and_a_bounded_wait(course, ask, waits, answer, said):
    with provider(answer) as server:
        use(course, server.url)
        with pytest.raises(WorkshopError, match=said) as raised:
            ask()
    assert len(raised.value._render_traceback_()[0].splitlines()) == 1
    assert len(server.seen) <= 6 and sum(waits) <= 120


def test_a_refused_connection(course, ask, waits):
    port = free_port()
    use(course, f"http://user:secret@localhost:{port}/v1")
    with pytest.raises(WorkshopError, match=f"could not be reached at 127.0.0.1:{port}"):
        ask()


@pytest.mark.parametrize("trouble", [failing(500, "Oops"), cut_off, BROKEN])
def test_a_passing_fault_is_survived(course, ask, waits, trouble):
    with provider(in_turn(trouble, well_behaved)) as server:
        use(course, server.url)
        assert ask() == "42"


async def test_a_stream_cut_short_is_not_taken_for_an_answer(course):
    with provider(in_turn(well_behaved, cut_off)) as server:
        use(course, server.url)
        assert "Ada" in "".join(chunk.text for chunk in chat_model().stream("My name is Ada"))
        with pytest.raises(WorkshopError, match="cut short"):
            list(chat_model().stream("My name is Ada"))
        with pytest.raises(WorkshopError, match="cut short"):
            [chunk async for chunk in chat_model().astream("My name is Ada")]


def test_an_interrupted_thread_names_the_fix(course):
    unanswered = AIMessage("", tool_calls=[{"name": "f", "args": {}, "id": "1"}])
    with provider() as server:
        use(course, server.url)
        with pytest.raises(WorkshopError, match="use a new thread_id"):
            chat_model().invoke(["Hi", unanswered, "Well?"])
    assert server.seen == []


@pytest.mark.parametrize(("answer", "noted"), [(saying(Reply("365")), True), (well_behaved, False)])
def test_only_an_answer_given_without_tools_is_pointed_out(course, ask, caplog, answer, noted):
    with provider(answer) as server, caplog.at_level(logging.INFO, "workshop"):
        use(course, server.url)
        ask()
    assert ("without using any of its tools" in caplog.text) == noted


@pytest.mark.parametrize(
    ("text", "answer", "thinking"),
    [
        ("<think>\nIs it 41? No.\n</think>\n\nIt is 42.", "It is 42.", "Is it 41? No."),
        (" <thinking>Hm.</thinking>42", "42", "Hm."),
        ("<think></think>42", "42", ""),
        ("Models write <think> and </think>.", "Models write <think> and </think>.", None),
        ("\n\n42\n\nDone.", "42\n\nDone.", None),
        ("<thi", "<thi", None),
        ("Is it 41? No.\n</think>\n\n42", "42", "Is it 41? No."),
        ("Is it 41? No.</think>It is 42.", "It is 42.", "Is it 41? No."),
        ("Hm. </thinking> 42", "42", "Hm."),
        ("End it with `</think>`.", "End it with `</think>`.", None),
    ],
)
def test_thinking_in_the_text_is_not_the_answer(course, text, answer, thinking):
    with provider(saying(Reply(text))) as server:
        use(course, server.url)
        first, *rest = chat_model().stream("Hi")
        replies = [chat_model().invoke("Hi"), sum(rest, first)]
    letters = ThinkingFilter(may_start_mid_thought=True)
    chunks = [letters.feed(ChatGenerationChunk(message=AIMessageChunk(letter))) for letter in text]
    first, *rest = chunks + letters.flush()
    for reply in [*replies, sum(rest, first).message]:
        assert (reply.text, reply.additional_kwargs.get("reasoning_content")) == (answer, thinking)


def test_a_token_limit_that_the_caller_set_is_not_marked(course):
    with provider(partial(chat_completions, ending="limit")) as server:
        use(course, server.url)
        assert chat_model().invoke("Hi", max_tokens=3).text == "The answer is"


@pytest.mark.slow
def test_the_whole_system_behind_a_proxy_on_a_strict_and_busy_server(course):
    """A hosted model is reached only through the proxy, which sees none of our own traffic."""
    limited = in_turn(failing(429, "Slow down", retry_after="1"), well_behaved)

    def strict(body):
        if any(m["role"] == "tool" and not isinstance(m["content"], str) for m in body["messages"]):
            return failing(400, "content must be a string")(body)
        is_specialist = "never calculate" in content_of(body["messages"][0])
        return (limited if is_specialist else well_behaved)(body)

    with provider(strict) as proxy:
        # Port 9 on loopback's other address: if the proxy were skipped, nothing would answer.
        use(course, "http://127.0.0.2:9/v1")
        env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        result = workshop("demo", "--json", env={**env, "HTTP_PROXY": proxy.root})
    assert one_json_line(result)["answer"].endswith("and 60")
    assert {request.path for request in proxy.seen} == {"http://127.0.0.2:9/v1/chat/completions"}
    assert "In the math agent: The model call failed. Trying again in 1 s." in result.stderr


def always_a_new_note(body):
    return saying(Reply(calls=(Call("save_note", {"text": str(len(body["messages"]))}),)))(body)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (failing(401, f"Incorrect API key: {KEY}"), "Check WORKSHOP_API_KEY"),
        (saying(Reply(calls=(Call("list_notes", {}),))), "kept repeating list_notes()"),
        (always_a_new_note, "until the step limit"),
    ],
)
@pytest.mark.slow
def test_demo_fails_in_a_line(course, answer, said):
    with provider(answer) as server:
        use(course, server.url)
        result = workshop("demo")
    assert (result.returncode, said in result.stderr.splitlines()[-1]) == (1, True)
    logs = "".join(log.read_text("utf-8") for log in home().rglob("*.log"))
    assert KEY not in result.stdout + result.stderr + logs
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_a_specialists_reply_that_takes_twenty_seconds(course):
    def slow(body):
        time.sleep(20)
        return well_behaved(body)

    with provider(in_turn(well_behaved, slow, well_behaved)) as server:
        use(course, server.url)
        assert one_json_line(workshop("demo", "--json", "6 * 7"))["answer"] == "42"
