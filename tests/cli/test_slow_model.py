"""With a slow model, steps show as they happen, and Ctrl+C stops everything."""

import signal
import subprocess
import sys
import threading

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from support.processes import WORKSHOP, all_end, descendants, running
from support.provider import provider, use, well_behaved

pytestmark = pytest.mark.slow


@pytest.fixture
def release(course):
    """The model does not answer a tool's result until this event is set."""
    event = threading.Event()

    def answer(body):
        if body["messages"][-1]["role"] == "tool":
            event.wait(120)
        return well_behaved(body)

    with provider(answer) as server:
        use(course, server.url)
        yield event
        event.set()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_the_demo(release):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with running([*WORKSHOP, "demo", "What is 6 * 7?"], **options) as demo:
        assert any("multiply(a=6, b=7) → 42" in line for line in demo.stdout)
        everything = descendants(demo.pid)
        demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.stdout.read()
        assert demo.wait() == 130 and len(everything) >= 5 and all_end(everything)


def test_a_notebook_cell(release):
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel()
    client, shown = manager.client(), []

    def watch(message):
        if "display_id" in message["content"].get("transient", {}):
            shown.append(message["content"]["data"]["text/plain"])
            if "multiply(a=6, b=7) → 42" in shown[-1]:
                release.set()

    cell = """
from langchain.agents import create_agent
multiply = workshop.load_script(workshop.script("02_hand_built_react/react_agent.py")).multiply
await create_agent(workshop.chat_model(), [multiply]).ainvoke({"messages": ["What is 6 * 7?"]})
"""
    try:
        client.wait_for_ready(60)
        for code in ["import workshop; workshop.setup()", cell]:
            reply = client.execute_interactive(code, output_hook=watch, timeout=100)
            assert reply["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert release.is_set() and shown[-1] == ""
