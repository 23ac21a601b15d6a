"""Each problem that workshop.patches works around is still there in the unpatched library."""

import asyncio
import inspect
import subprocess
import sys
import time

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_mcp_adapters import sessions
from langchain_openai import ChatOpenAI
from mcp.client.stdio import stdio_client
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.tools import ToolManager

from workshop import patches


@pytest.mark.processes
def test_an_interrupt_does_not_wake_an_idle_kernel():
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel()
    client = manager.client()
    try:
        client.wait_for_ready(60)
        # The interrupt is seen only when the timer wakes the loop, and so after the timer has run.
        code = "import asyncio; woke = []; print('waiting', flush=True)\n"
        code += "asyncio.get_running_loop().call_later(3, woke.append, 1); await asyncio.sleep(60)"
        client.execute(code, stop_on_error=False)
        while client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
            pass
        time.sleep(0.7)
        manager.interrupt_kernel()
        while client.get_shell_msg(timeout=30)["msg_type"] != "execute_reply":
            pass
        reply = client.execute("", user_expressions={"woke": "woke"}, reply=True, timeout=30)
        assert reply["content"]["user_expressions"]["woke"]["data"]["text/plain"] == "[1]"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_errlog_is_the_only_default_and_the_adapters_cannot_set_it():
    parameters = inspect.signature(stdio_client).parameters.values()
    assert [p.name for p in parameters if p.default is not p.empty] == ["errlog"]
    assert "errlog" not in inspect.getsource(sessions)


def test_fastmcp_crashes_on_a_utf16_env_file_unless_patched(tmp_path):
    (tmp_path / ".env").write_text("WORKSHOP_MODEL=practice\n", encoding="utf-16")
    code = """
from mcp.server.fastmcp import FastMCP
try:
    FastMCP("unpatched")
except UnicodeDecodeError:
    import workshop
    print(FastMCP("patched").name)
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"patched"


def test_fastmcp_has_no_middleware_and_calls_tools_through_its_manager(monkeypatch):
    assert not [name for name in dir(FastMCP) if "middleware" in name]
    monkeypatch.setattr(ToolManager, "call_tool", ToolManager.call_tool)  # to undo the patch
    seen = []

    async def wrapper(manager, original, name, *args, **kwargs):
        seen.append(name)
        return await original(manager, name, *args, **kwargs)

    patches.wrap_fastmcp_tool_calls(wrapper)
    server = FastMCP("test")
    server.add_tool(lambda: "pong", name="ping")
    assert asyncio.run(server.call_tool("ping", {}))[0].text == "pong"
    assert seen == ["ping"]


def test_langchains_private_table_gives_a_class_and_its_builder():
    base, build = patches.langchain_integration("openai")
    mine = type("Mine", (base,), {})
    assert base is ChatOpenAI and type(build(mine, model="m", api_key="none")) is mine


def test_openais_integration_sends_a_calls_id_without_its_reasoning():
    made = {"type": "function_call", "id": "fc_1", "call_id": "1", "name": "f", "arguments": "{}"}
    history = ["Hi", AIMessage([{"type": "reasoning", "id": "rs_1", "summary": []}, made])]
    plain, patched = (
        kind(model="m", api_key="none", use_responses_api=True, store=False)
        for kind in (ChatOpenAI, patches.openai_without_storage(ChatOpenAI))
    )
    assert [item.get("id") for item in plain._get_request_payload(history)["input"]][1:] == ["fc_1"]
    assert [item.get("id") for item in patched._get_request_payload(history)["input"]][1:] == [None]


@pytest.mark.extras
def test_deepseeks_integration_drops_reasoning_and_forces_tools_while_thinking():
    base = pytest.importorskip("langchain_deepseek").ChatDeepSeek
    history = ["Hi", AIMessage("Hello", additional_kwargs={"reasoning_content": "Hm."})]
    plain, patched = (
        kind(model="m", api_key="none")._get_request_payload(history, tool_choice="required")
        for kind in (base, patches.deepseek_for_thinking_mode(base))
    )
    assert "Hm." not in str(plain) and "thinking" not in str(plain)
    assert patched["messages"][1]["reasoning_content"] == "Hm."
    assert patched["extra_body"] == {"thinking": {"type": "disabled"}}


@pytest.mark.extras
def test_geminis_integration_leaves_a_call_unsigned_for_an_alias():
    base = pytest.importorskip("langchain_google_genai").ChatGoogleGenerativeAI
    made_up = AIMessage("", tool_calls=[{"name": "f", "args": {}, "id": "1"}])
    history = [HumanMessage("Hi"), made_up, ToolMessage("ok", tool_call_id="1")]
    plain, patched = (
        kind(model="gemini-flash-latest", api_key="none")._prepare_request(history)["contents"][1]
        for kind in (base, patches.gemini_for_unsigned_calls(base))
    )
    assert not plain.parts[0].thought_signature and patched.parts[0].thought_signature


async def test_an_mcp_session_sends_nothing_when_a_request_is_cancelled():
    import anyio
    from mcp import ClientSession

    to_server, sent = anyio.create_memory_object_stream(9)
    replies, from_server = anyio.create_memory_object_stream(9)
    async with replies, ClientSession(from_server, to_server) as session:
        expected = patches.next_request_id(session)
        asking = asyncio.create_task(session.call_tool("slow"))
        assert (await sent.receive()).message.root.id == expected
        asking.cancel()
        await asyncio.wait([asking])
        assert sent.statistics().current_buffer_used == 0


def test_neither_a_model_nor_an_mcp_session_has_a_hook_for_its_raw_messages():
    from mcp import ClientSession

    assert "event_hooks" not in ChatOpenAI.model_fields
    session = ClientSession("reads", "writes")
    assert not [name for name in dir(session) if "stream" in name and name[0] != "_"]
    patches.wrap_mcp_streams(session, str.upper)
    assert (session._read_stream, session._write_stream) == ("READS", "WRITES")
