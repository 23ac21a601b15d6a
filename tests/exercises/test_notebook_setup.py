import pytest
from nbformat.v4 import new_code_cell, new_notebook

from workshop.course.execute import execute

PREPARE = '''
import asyncio, socket, workshop
from langchain.agents import create_agent
from langchain_core.tools import tool
workshop.setup()
socket.getaddrinfo = socket.socket.connect = None  # any use of the network now fails

@tool
async def wait():
    """Wait."""

stuck = workshop.scripted([workshop.call("wait")], repeat=True)
agent = create_agent(stuck, [wait]).with_config(recursion_limit=4)
'''
SLIPS = {
    'await agent.ainvoke({"messages": ["Go"]})': "kept calling tools",
    'agent.invoke({"messages": ["Go"]})': "await agent.ainvoke",
    "asyncio.run(asyncio.Future())": "await main()",
    "workshop.script('nothing.py')": "no script",
}


@pytest.mark.processes
def test_no_network_is_needed_and_the_usual_slips_take_one_line(tmp_path):
    counting = (
        'stuck.get_num_tokens("four" * 100) > 90 < stuck.get_num_tokens_from_messages(["a" * 400])'
    )
    cells = [PREPARE, "agent", counting, "raise RuntimeError('mine')", *SLIPS]
    notebook = execute(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path)
    _, drawn, counted, own, *slips = (cell.outputs[-1] for cell in notebook.cells)
    assert drawn.data["text/vnd.mermaid"].startswith("flowchart")
    assert counted.data["text/plain"] == "True"
    assert len(own.traceback) > 1
    for error, fix in zip(slips, SLIPS.values(), strict=True):
        [line] = error.traceback
        assert fix in line and "\n" not in line
