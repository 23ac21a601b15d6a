"""Runs the cases in cases.txt against shop.py. Each line there is `call == value`."""

import runpy
import sys
from pathlib import Path

failed = False
for case in Path("cases.txt").read_text(encoding="utf-8").splitlines():
    call, wanted = case.split(" == ")
    try:
        got = eval(call, runpy.run_path("shop.py"))
    except Exception as error:
        got = error
    if got != eval(wanted):
        print(f"FAILED: {call} gave {got!r}, expected {wanted}")
        failed = True
sys.exit(1 if failed else print("All tests passed."))
