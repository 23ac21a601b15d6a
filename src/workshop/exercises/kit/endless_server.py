"""Runs a learner's A2A script on a model that keeps calling a tool: `endless_server.py SCRIPT`."""

import runpy
import sys
from pathlib import Path

import workshop
from workshop.exercises.kit.step_limit import NOT_STOPPED, endless_model

if __name__ == "__main__":
    script = Path(sys.argv.pop(1))
    sys.path.insert(0, str(script.parent))
    workshop.chat_model = lambda *_, **__: endless_model(NOT_STOPPED).model
    runpy.run_path(str(script), run_name="__main__")
