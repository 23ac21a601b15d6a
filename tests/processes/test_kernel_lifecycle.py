"""What a learner does to a notebook: run a cell twice, interrupt it, lose the kernel."""

from contextlib import suppress

import psutil
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from support.processes import all_end, descendants, eventually

pytestmark = pytest.mark.processes

START = """
from langchain_mcp_adapters.client import MultiServerMCPClient
from workshop import hold, script, setup, start, stdio
setup()
api = await start(script("04_tools/rates_api.py"))
held = await hold(MultiServerMCPClient({"c": stdio(script("05_mcp/counter_server.py"))}), "c")
"""


@pytest.fixture
def kernel(tmp_path):
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=tmp_path)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(300)
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def runs_a_script(process):
    with suppress(psutil.Error, OSError):  # a Windows process that is starting cannot be read yet
        return ".py" in str(process.cmdline())


def servers(manager):
    return list(filter(runs_a_script, descendants(manager.provisioner.pid)))


def run(client, code):
    assert client.execute(code, reply=True, timeout=300)["content"]["status"] == "ok"


def test_twice_interrupted_and_killed(kernel, tmp_path):
    manager, client = kernel
    run(client, START)
    first = servers(manager)
    run(client, START)
    assert first and all_end(first)
    second = servers(manager)
    assert len(second) == len(first)

    (tmp_path / "stuck.py").write_text("import time; time.sleep(600)")
    for cell in [
        "await start('stuck.py')",
        "await hold(MultiServerMCPClient({'s': stdio('stuck.py')}), 's')",
    ]:
        client.execute(cell, stop_on_error=False)
        stuck = eventually(lambda: [p for p in servers(manager) if p not in second])
        manager.interrupt_kernel()
        assert stuck and all_end(stuck)
    run(client, "assert api.running and not (await held.call_tool('count', {})).isError")
    assert eventually(lambda: servers(manager) == second)

    everything = descendants(manager.provisioner.pid)
    psutil.Process(manager.provisioner.pid).kill()
    assert all_end(everything)
