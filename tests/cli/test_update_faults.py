"""`update`, `reset` and `init` with a full disk, a kill or a failed git at each of their steps."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from support.courses import cloned, git, publish
from support.processes import WORKSHOP

import workshop
from workshop import WorkshopError
from workshop.course import transaction
from workshop.course.generate import cell_id, notebook_bytes
from workshop.course.manifest import manifest, write_course
from workshop.course.restore import restore, write_files
from workshop.course.update import copy_work, update_clone, update_installed
from workshop.exercises.blanks import PLACEHOLDERS
from workshop.paths import COURSE_VARIABLE

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="Each fault strikes in a fork.")

LESSON = "modules/01_agent_loop/core.ipynb"
WRITES = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "subprocess.Popen"}


def lesson(*functions, body=PLACEHOLDERS[0]):
    return notebook_bytes(
        new_notebook(
            cells=[
                new_code_cell(
                    f"def {function}:\n    {body}",
                    id=cell_id("core.md", number),
                    metadata={"tags": ["exercise"]},
                )
                for number, function in enumerate(functions)
            ]
        )
    )


OLD = {LESSON: lesson("kept()", "changed()"), "modules/data.txt": b"1"}
NEW = {LESSON: lesson("kept()", "changed(more)"), "modules/data.txt": b"2"}
ANSWERED = lesson("kept()", "changed()", body="return 'my answer'")


def with_fault(fault, step, action):
    """Runs the action in a fork, with the fault at that write. False if it had fewer writes."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, 1), "The fault ended in a traceback."
        return bool(status)
    steps, struck = itertools.count(), []

    def strike(event, args):
        is_read = event == "open" and (isinstance(args[0], int) or not args[2] & os.O_ACCMODE)
        if event not in WRITES or is_read or next(steps) != step:
            return
        struck.append(event)
        if event == "open":  # the file is opened and emptied, and then its content is not written
            os.close(os.open(args[0], args[2]))
        if fault == "kill":
            os._exit(1)
        if event == "subprocess.Popen":
            raise WorkshopError("`git` failed.")
        raise OSError(errno.ENOSPC, "No space left on device")

    status = 2
    try:
        sys.addaudithook(strike)
        action()
        status = len(struck)
    except (WorkshopError, OSError):
        status = 1 if struck else 2
    finally:
        os._exit(status)


def contents(folder):
    """The files that a learner sees, without the time in a backup's name."""
    found = {}
    for path in sorted(folder.rglob("*")):
        first, *rest = parts = path.relative_to(folder).parts
        if path.is_file() and first not in (".git", ".workshop"):
            name = "/".join([first, *rest[1:]] if first == "backups" else parts)
            assert name not in found, f"{name} was backed up twice."
            found[name] = path.read_bytes()
    return found


def prepared(tmp_path, way):
    """A folder with answers in it, and the function that plans its update."""
    if way == "clone":
        folder = cloned(tmp_path, OLD | {"src/gone/old.py": b"old"})
        shutil.rmtree(tmp_path / "upstream/src/gone")
        publish(tmp_path / "upstream", NEW | {"src/workshop/__init__.py": b"new"})
    else:
        write_files(folder := tmp_path / "course", OLD | manifest(OLD))
    write_files(folder, {LESSON: ANSWERED})
    if way == "from":
        write_files(here := tmp_path / "new", NEW | {LESSON: b"other work"})
        return here, lambda copy: copy_work(folder, copy, NEW)
    return folder, update_clone if way == "clone" else lambda copy: update_installed(copy, NEW)


@pytest.mark.parametrize("fault", ["kill", "error"])
@pytest.mark.parametrize("way", ["installed", "from", "clone"])
@pytest.mark.slow
def test_after_a_fault_nothing_has_changed_or_the_next_update_finishes(tmp_path, way, fault):
    start, plan = prepared(tmp_path, way)

    def update(folder):
        if not transaction.is_unfinished(folder):
            plan(folder)
        transaction.finish(folder, said.append)

    said, outcomes = [], set()
    update(done := shutil.copytree(start, tmp_path / "done"))
    before, after = contents(start), contents(done)
    assert b"my answer" in after[LESSON] and b"changed(more)" in after[LESSON]
    assert after["backups/01_agent_loop/core.ipynb"] == before[LESSON]
    for step in itertools.count():
        folder = shutil.copytree(start, tmp_path / str(step))
        if not with_fault(fault, step, lambda folder=folder: update(folder)):
            break
        if transaction.is_unfinished(folder):
            outcomes.add("unfinished")
            assert all(old in (before.get(n), after.get(n)) for n, old in contents(folder).items())
        elif contents(folder) == after:  # it struck while the staging folder was being removed
            continue
        else:
            outcomes.add("unchanged")
            assert contents(folder) == before
            if not (folder / transaction.STAGE).exists():
                continue  # nothing is left over that could disturb the next run
        update(folder)
        assert contents(folder) == after
        assert "kept for: kept." in said[-1] and "\n  changed\n" in said[-1]
        if way == "clone":
            status = git(folder, "status", "--porcelain", "--branch").decode().splitlines()
            assert (status[1:], "behind" in status[0]) == ([f" M {LESSON}"], False)
    assert outcomes == {"unchanged", "unfinished"}


def test_what_is_saved_before_the_update_finishes_is_set_aside_and_can_be_brought_in(tmp_path):
    folder, plan = prepared(tmp_path, "installed")
    plan(folder)
    write_files(folder, {LESSON: ANSWERED.replace(b"my answer", b"a later answer")})
    transaction.finish(folder, (said := []).append)
    assert "not carried over: core.ipynb." in said[0]
    copy_work(Path(said[0].split('"')[-2]), folder, NEW)
    transaction.finish(folder, print)
    assert b"a later answer" in (folder / LESSON).read_bytes()


def test_an_update_is_given_up_if_the_learner_has_committed_since(tmp_path):
    folder, plan = prepared(tmp_path, "clone")
    plan(folder)
    publish(folder, {})
    before = contents(folder), git(folder, "log")
    transaction.finish(folder, print)
    assert (contents(folder), git(folder, "log")) == before
    assert not transaction.is_unfinished(folder)


def test_two_updates_do_not_run_at_once(tmp_path):
    folder, plan = prepared(tmp_path, "installed")
    with transaction.staging(folder), pytest.raises(WorkshopError, match="Another"):
        plan(folder)


@pytest.mark.processes
def test_the_command_finishes_although_half_of_its_own_package_is_missing(tmp_path, monkeypatch):
    folder, plan = prepared(tmp_path, "clone")
    plan(folder)
    package = shutil.copytree(Path(workshop.__file__).parent, tmp_path / "half/workshop")
    (package / "cli/main.py").write_text("import a_module_of_the_other_version")
    monkeypatch.setenv(COURSE_VARIABLE, str(folder))
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    other, update = (
        subprocess.run([*WORKSHOP, command], capture_output=True, text=True)
        for command in ("check", "update")
    )
    assert "Run `workshop update` to finish it" in other.stderr
    assert (update.returncode, "kept for: kept." in update.stdout) == (0, True), update.stderr
    assert (folder / "src/workshop/__init__.py").read_bytes() == b"new"


@pytest.mark.parametrize("fault", ["kill", "error"])
def test_reset_replaces_no_work_before_it_has_said_where_the_backup_is(tmp_path, fault):
    work = {"a.py": b"my a", "b.py": b"my b"}
    for step in itertools.count():
        write_files(tree := tmp_path / str(step), work)
        reader, writer = os.pipe()

        def reset(tree=tree, writer=writer):
            restore(tree, dict.fromkeys(work, b"new"), lambda path: os.write(writer, bytes(path)))

        struck = with_fault(fault, step, reset)
        os.close(writer)
        with open(reader) as pipe:
            backup = pipe.read()
        assert contents(Path(backup) if backup else tree) == work
        assert all((tree / name).read_bytes() in (work[name], b"new") for name in work)
        if not struck:
            break
    assert contents(tree) == dict.fromkeys(work, b"new")


@pytest.mark.parametrize("fault", ["kill", "error"])
def test_a_new_course_is_complete_or_absent(tmp_path, fault):
    files = {"a.py": b"a", "01/b.py": b"b"}
    for step in itertools.count():
        folder = tmp_path / str(step)
        struck = with_fault(fault, step, lambda folder=folder: write_course(folder, files))
        if not (folder / "modules").exists():
            write_course(folder, files)
        found = contents(folder)
        assert len(json.loads(found.pop("modules/.version.json"))["files"]) == 2
        assert found == {f"modules/{name}": content for name, content in files.items()}
        if not struck:
            break
    assert step > 3
