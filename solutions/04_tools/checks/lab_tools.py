"""Checks and hints for the coding agent's tools and rules. Each works on real files and processes."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import psutil

from workshop.exercises import Wrong, checks, require, require_equal, require_type

POINTS = 10


@contextmanager
def project(files: dict[str, str] | None = None) -> Iterator[Path]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (root := Path(folder, "shop").resolve()).mkdir()
        for name, text in (files or {}).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        yield root


def make_link(link: Path, target: Path) -> bool:
    """False on Windows without the right to make links."""
    with suppress(OSError):
        link.symlink_to(target, target.is_dir())
    return link.is_symlink()


def refusal(attempt: Callable[..., Any], *args: Any) -> str | None:
    """The message of the ValueError that it raises, or None if it raises none."""
    try:
        attempt(*args)
    except ValueError as error:
        return str(error)
    return None


@checks(
    nudge="Do not judge the path by its spelling. Ask the system where it leads.",
    approach="Resolve root / path, and resolve root too. Path.is_relative_to compares whole folder names.",
    points=POINTS,
)
def inside(attempt: Callable[..., Any]) -> None:
    with project({"src/a.py": "", "../shop-old/key": "", "../key": ""}) as root:
        sound = {"src/a.py": "src/a.py", "src/../b.py": "b.py", "new/v1..2": "new/v1..2"}
        escapes = ["../key", "src/../../key", str(root.parent / "key"), "../shop-old/key"]
        roots = [root]
        if make_link(root / "docs", root.parent):
            make_link(root / "later", root.parent / "not there yet")
            make_link(root / "lib", root / "src")
            make_link(root.parent / "shortcut", root)
            escapes += ["docs/key", "docs/new.txt", "later"]
            sound["lib/a.py"] = "src/a.py"
            roots.append(root.parent / "shortcut")
        links = "In the project, docs and later are links to outside, and lib is a link to src."
        for path in escapes:
            shown = "An absolute path" if Path(path).is_absolute() else repr(path)
            message = f"{shown} leads outside, and was not refused. {links}"
            require(refusal(attempt, root, path) is not None, message, kind="Lets a path escape")
        for given in roots:
            for path, real in sound.items():
                where = " The root is itself reached by a link." if given != root else ""
                message = f"{path!r} is inside the project, and was refused.{where}"
                with Wrong.instead_of(ValueError, message, kind="Refuses a sound path"):
                    require_type(got := attempt(given, path), Path, "a Path")
                require(got == root / real, f"{path!r} should lead to {real}. {links}")


@checks(
    nudge="First make old and new use the file's own line ends. Then ask: how many places match?",
    approach='If the text has "\\r\\n", put that in old and new. Raise if old is not in the text. '
    "Raise something else if it is empty, or if find and rfind give different places.",
    points=POINTS,
)
def replace_once(attempt: Callable[..., Any]) -> None:
    for text, old, new, wanted in [
        ("a = 1\nb = 2\n", "b = 2", "b = 3", "a = 1\nb = 3\n"),
        ("f(x[0])\n", "(x[0])", r'("\1\n")', 'f("\\1\\n")\n'),
        ("a\nb\nc\n", "b\n", "", "a\nc\n"),
        ("a\r\nb\r\nc\r\n", "a\nb", "x\ny", "x\r\ny\r\nc\r\n"),
        ("a\r\nb\r\n", "a\r\nb", "a\r\nx\nb", "a\r\nx\r\nb\r\n"),
    ]:
        situation = f"In {text!r}, {old!r} becomes {new!r}."
        with Wrong.instead_of(ValueError, f"{situation} It was refused.", kind="Refuses an edit"):
            require_equal(attempt(text, old, new), wanted, situation)
    said = []
    for text, old in [("x = 0\n", "x=0"), ("x=0\nx=0\n", "x=0"), ("0, 0, 0", "0, 0"), ("x", "")]:
        said.append(refusal(attempt, text, old, "y"))
        message = f"{old!r} does not start at exactly one place of {text!r}, so raise ValueError."
        message += " str.count misses matches that overlap." * (old == "0, 0")
        require(said[-1] is not None, message, kind="Makes an ambiguous edit")
    message = (
        "The model gets the same error for no match and for two, so it cannot tell what to do."
    )
    require(said[0] != said[1], message, kind="Gives an unhelpful error")


_STARTS_A_CHILD = """import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(25)"])
open("pid", "w").write(str(child.pid))
time.sleep(25)"""


@checks(
    nudge="subprocess.run's timeout ends one process. What about those that it started? And what is in env?",
    approach="Start it with psutil.Popen, an env of only PATH and SYSTEMROOT, no stdin, and both outputs "
    "in a temporary file. On a time-out, kill children(recursive=True) too. Decode the end of the file "
    'with errors="replace".',
    points=POINTS,
    seconds=60,
)
def run_limited(attempt: Callable[..., Any]) -> None:
    with project({"here.txt": "found"}) as root:

        def run(code: str, seconds: float = 20) -> tuple[bool, str]:
            got = attempt([sys.executable, "-c", code], root, seconds)
            require_type(got, tuple, "a pair: True or False, and the text")
            return got

        passed, text = run("print(open('here.txt').read())")
        require(
            passed and "found" in text, f"A command should run in the folder. It gave {text!r}."
        )
        passed, text = run(r"import os; os.write(1, b'\xff' + b'.' * 99999); 1 / 0")
        require(not passed, "A command that failed was reported as a success.")
        require(
            len(text) <= 2000, f"It returned {len(text)} characters.", kind="Floods the context"
        )
        message = "The error at the end of a long output is missing."
        require("ZeroDivisionError" in text, message, kind="Loses the error")
        with patch.dict(os.environ, {"SHOP_DATABASE": "hunter2"}):
            _, text = run("import os; print('hunter2' in os.environ.values())")
        message = (
            "The command can read your environment variables, whose names need not end in KEY."
        )
        require("False" in text, message, kind="Passes on secrets")
        started = time.monotonic()
        passed, _ = run(_STARTS_A_CHILD, 1)
        in_time = time.monotonic() - started < 20
        message = "A command that never ends should be stopped, and count as failed."
        require(in_time and not passed, message, kind="Has no time limit")
        with suppress(FileNotFoundError, ValueError):  # on a busy computer, it may not have got far
            message = "The command was stopped, but a process that it had started ran on."
            require(
                not _outlives(int((root / "pid").read_text())), message, kind="Leaves a process"
            )


def _outlives(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for _ in range(20):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.05)
        process.kill()
        return True
    return False


@checks(
    nudge="You already have a function that finds where a path really leads.",
    approach="Take inside(root, path) relative to the resolved root, with as_posix and lower. Collect "
    'the verdicts of all rules that match. Return the first of deny, ask and allow among them, or "ask".',
    points=POINTS,
)
def decide(attempt: Callable[..., Any]) -> None:
    rules = [("allow", "*_file", "*"), ("ask", "write_*", "src/*"), ("deny", "*", "src/Keys.py")]
    with project({"src/Keys.py": ""}) as root:
        spellings = ["./src/Keys.py", "a/../src/Keys.py", "SRC/keys.PY", str(root / "src/Keys.py")]
        if make_link(root / "link.py", root / "src/Keys.py"):
            spellings.append("link.py")
        cases = [("read_file", "src/a.py", "allow"), ("write_file", "src/a.py", "ask")]
        cases += [("write_file", path, "deny") for path in ["src/Keys.py", *spellings]]
        for given in (rules, rules[::-1]):
            for name, path, wanted in cases:
                situation = f"For {name} on {path!r}, with the rules {given}:"
                got = attempt(given, root, name, path)
                require_equal(got, wanted, situation, kind="Applies the wrong rule")
        with suppress(ValueError):
            got = attempt(rules, root, "read_file", "../key")
            require_equal(got, "deny", "For read_file on '../key':", kind="Lets a path escape")
        message = "A tool that no rule mentions should not run unasked."
        safe = attempt(rules, root, "deploy", ".") in ("ask", "deny")
        require(safe, message, kind="Allows by default")
