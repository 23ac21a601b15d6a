"""Scores the coding lab's two agents on its held-out bugs: coding_agent.py --approve-all [AGENT]...

It uses WORKSHOP_MODEL, and runs the code that the model writes without your review.
"""

import argparse
import os
import sys
from contextlib import redirect_stdout
from io import StringIO

from workshop import WorkshopError, chat_model
from workshop.course.generate import solution_notebook
from workshop.paths import SOLUTIONS

LESSON = SOLUTIONS / "04_tools/lab_coding_agent.md"


def lesson_code() -> dict:
    """All that the lesson defines, up to its last measurement. So the code measured is the code taught."""
    os.chdir(LESSON.parent)
    sys.path.insert(0, str(LESSON.parent))
    defined: dict = {}
    for cell in solution_notebook(LESSON).cells:
        if cell.cell_type == "code" and "is_fixed" not in defined:
            with redirect_stdout(StringIO()):
                exec(cell.source, defined)
    return defined


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--approve-all", action="store_true", required=True)
    parser.add_argument("agents", nargs="*", default=["tight_loop", "bare_loop"])
    agents, lab = parser.parse_args().agents, lesson_code()
    for agent in agents:
        fixed = 0
        for bug in lab["HELD_OUT"]:
            try:
                passed = lab["is_fixed"](lab[agent], chat_model(), bug, lab["say_yes"])
            except WorkshopError as error:  # as when a reply runs into the token limit
                print(error)
                passed = False
            fixed += passed
            print(f"{agent}: {bug.name} {'fixed' if passed else 'not fixed'}", flush=True)
        print(f"{agent}: {fixed} of {len(lab['HELD_OUT'])}")


if __name__ == "__main__":
    main()
