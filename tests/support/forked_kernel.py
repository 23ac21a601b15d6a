"""Starting nbval's kernels from the fork server, so that the libraries are imported only once.

Each notebook still gets a process of its own. Kernels that other tests start are ordinary ones.
"""

import contextlib
import os
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path

from jupyter_client.provisioning import KernelProvisionerFactory, LocalProvisioner

from workshop.processes import forked


class ForkedProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd, **options):
        _python, _flag, launcher, *arguments = cmd  # python -m ipykernel_launcher -f FILE
        with contextlib.chdir(options["cwd"]):
            self.process = forked.ForkedProcess(
                [find_spec(launcher).origin, *arguments], options["env"], Path(os.devnull)
            )
        self.pid = self.pgid = self.process.pid
        return self.connection_info

    async def wait(self):
        if self.process:
            self.process.wait()
            self.process = None


def fork_kernels(wanted):
    """Choose how this process starts its kernels from now on."""
    factory = KernelProvisionerFactory.instance()
    factory.provisioners["forked"] = EntryPoint(
        "forked", f"{__name__}:ForkedProvisioner", factory.GROUP_NAME
    )
    can_fork = wanted and forked.is_available()
    factory.default_provisioner_name = "forked" if can_fork else "local-provisioner"
