"""The earlier name of executor.py, kept for commands and notebooks that were written with it."""

import runpy
from pathlib import Path

Door = runpy.run_path(str(Path(__file__).with_name("executor.py")), run_name=__name__)["Executor"]
