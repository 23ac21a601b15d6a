"""Whether llama.cpp loads on this computer, and if not, why."""

import signal
import subprocess
import sys
from importlib.util import find_spec

from workshop.errors import WorkshopError, shortened
from workshop.processes import launch

GIVING_UP = b"cleaning up before exit"
"""What it logs when a model fails to load. If that happens at once, the clean-up may never end."""

# The second is Windows' STATUS_ILLEGAL_INSTRUCTION.
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)
_INSTEAD = "Use a hosted model or Ollama, or watch a recording: workshop demo --recorded"
_PROBE = "import xllamacpp; xllamacpp.get_device_info(); xllamacpp.get_system_info()"


def require_extra() -> None:
    if not find_spec("xllamacpp"):
        raise WorkshopError(
            "The local model needs an extra package. Run: uv sync --inexact --extra local "
            "(with pip: pip install xllamacpp)"
        )


def require_engine() -> None:
    """It is tried in another process, since an instruction that the processor lacks ends that."""
    done = subprocess.run(
        [sys.executable, "-P", "-c", _PROBE],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=launch.environment(),
        encoding="utf-8",
        errors="replace",
    )
    require_instructions(done.returncode)
    if not done.returncode:
        return
    said = done.stderr.strip().rpartition("\n")[2] or f"It ended with status {done.returncode}."
    if "DLL load failed" in said:
        fix = "Install Microsoft's Visual C++ Redistributable (x64), and try again."
    elif "dlopen" in done.stderr:
        fix = f"It needs macOS 13 or later. {_INSTEAD}"
    else:
        fix = _INSTEAD
    raise WorkshopError(f"The local model's engine does not load. {shortened(said, 300)} {fix}")


def require_instructions(exit_status: int) -> None:
    if exit_status in _ILLEGAL_INSTRUCTION:
        raise WorkshopError(
            "The local model's engine does not load. It needs instructions that this processor "
            f"lacks, such as AVX2. {_INSTEAD}"
        )
