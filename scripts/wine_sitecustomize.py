"""Makes up for two faults of Wine's. under_wine.sh installs it as `sitecustomize`."""

import os
import sys
from functools import cache, wraps
from importlib import _bootstrap_external as importing

# Each stat is several calls to Wine's server, and an import asks about the same paths again and again.
_stat, _cached_stat = importing._path_stat, cache(importing._path_stat)
importing._path_stat = lambda path: (_cached_stat if path.startswith(sys.prefix) else _stat)(path)

import psutil  # noqa: E402

# Asked for another process's times, Wine gives the caller's. A deadline would add those up, and take a
# busy machine for an idle one.
_cpu_times = psutil.Process.cpu_times


@wraps(_cpu_times)
def cpu_times(process):
    times = _cpu_times(process)
    return times if process.pid == os.getpid() else times._replace(user=0, system=0)


psutil.Process.cpu_times = cpu_times
