"""`workshop update`, in an installed course and in a clone whose upstream is a folder."""

import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from support.processes import workshop
from support.released import unpack_release

from workshop import WorkshopError
from workshop.course.carry_over import carry_over
from workshop.course.generate import cell_id, notebook_bytes
from workshop.course.restore import write_files
from workshop.course.update import MANIFEST, copy_work, manifest, update_clone, update_installed
from workshop.exercises.catalogue import exercises
from workshop.paths import COURSE_VARIABLE

CORE = "modules/01_agent_loop/core_agent_loop.ipynb"
SERVER = "modules/05_mcp/text_server.py"


@pytest.fixture
def fresh(fresh_files):
    return {f"modules/{name}": content for name, content in fresh_files.items()}


def git(folder, *args):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *who, *args], cwd=folder, check=True, capture_output=True).stdout


def publish(upstream, files):
    write_files(upstream, files)
    git(upstream, "add", "--all")
    git(upstream, "commit", "-m", "A new version")


def cloned(tmp_path, files):
    git(tmp_path, "init", "upstream")
    publish(tmp_path / "upstream", files | {"src/workshop/__init__.py": b""})
    git(tmp_path, "clone", "upstream", "my café")
    return tmp_path / "my café"


@pytest.fixture(params=["installed", "clone"])
def course_and_update(request, tmp_path, fresh):
    """A course folder, and a function that releases changed files and then updates it."""
    backups = []
    if request.param == "clone":
        folder = cloned(tmp_path, fresh)
    else:
        write_files(folder := tmp_path / "my café", fresh | manifest(fresh))

    def update(changes):
        fresh.update(changes)
        if request.param == "installed":
            return update_installed(folder, fresh, backups.append), backups
        publish(tmp_path / "upstream", fresh | {"README.md": str(len(backups)).encode()})
        return update_clone(folder, backups.append), backups

    return folder, update


def with_new_section(content, text):
    """A later version, in which every cell's position and so its id has changed."""
    notebook = nbformat.reads(content, 4)
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(text))
    for number, cell in enumerate(notebook.cells):
        cell.id = cell_id("core_agent_loop.md", number)
    return notebook_bytes(notebook)


def solve(folder, name, code=None):
    """Write an answer, with a cell of the learner's own after it."""
    notebook = nbformat.read(folder / CORE, 4)
    [index] = [i for i, cell in enumerate(notebook.cells) if cell.source.startswith(f"def {name}(")]
    notebook.cells[index].source = code or exercises()[name].solution
    notebook.cells.insert(index + 1, new_code_cell(f"# my notes on {name}"))
    nbformat.write(notebook, folder / CORE)


def sources(folder):
    return [cell.source for cell in nbformat.read(folder / CORE, 4).cells]


def test_three_updates_in_a_row_lose_nothing(course_and_update, fresh):
    folder, update = course_and_update
    names, saved = ["chat", "run_tool_call", "run_agent"], []
    script = exercises()["text_server.py"].solution.replace("\n", "\r\n").encode("utf-8-sig")
    write_files(folder, {SERVER: script, "modules/ideas.txt": b"mine"})
    for number, name in enumerate(names, 1):
        solve(folder, name)
        saved.append((folder / CORE).read_bytes())
        changes = {CORE: with_new_section(fresh[CORE], f"News {number}")}
        report, backups = update(changes | {SERVER: fresh[SERVER] + b"# news\n"})
        assert (report.kept, report.dropped) == ([*names[:number], "text_server.py"], [])
    assert [(b / CORE.removeprefix("modules/")).read_bytes() for b in backups] == saved
    cells = sources(folder)
    assert cells[:3] == ["News 3", "News 2", "News 1"]
    assert len(cells) == len(nbformat.reads(fresh[CORE], 4).cells) + 3
    for name in names:
        assert cells[cells.index(exercises()[name].solution) + 1] == f"# my notes on {name}"
    assert (folder / SERVER).read_bytes() == script
    assert (folder / "modules/ideas.txt").read_text() == "mine"


def test_an_answer_to_a_changed_exercise_is_only_in_the_backup(course_and_update, fresh):
    folder, update = course_and_update
    solve(folder, "chat")
    solve(folder, "run_agent", "def run_agent(:  # not finished")
    report, [backup] = update({CORE: fresh[CORE].replace(b"def chat(", b"def chat(tone, ")})
    assert (report.kept, report.dropped) == (["run_agent"], ["chat"])
    assert exercises()["chat"].solution not in sources(folder)
    assert "history.append(reply)" in next(backup.rglob("*.ipynb")).read_text("utf-8")


def test_only_files_that_the_new_version_changed_are_touched(course_and_update, fresh):
    folder, update = course_and_update
    solve(folder, "chat")
    mine = (folder / CORE).read_bytes()
    _, backups = update({SERVER: b"# new\n"})
    assert ((folder / CORE).read_bytes(), (folder / SERVER).read_bytes()) == (mine, b"# new\n")
    assert backups == []


def test_damaged_files_and_files_in_the_way_are_backed_up(course_and_update, fresh):
    folder, update = course_and_update
    write_files(folder, {CORE: b'{"cells": [', "modules/ideas.txt": b"mine"})
    report, [backup] = update({CORE: with_new_section(fresh[CORE], "A"), "modules/ideas.txt": b"B"})
    assert report.dropped == ["core_agent_loop.ipynb, which cannot be read"]
    copies = {path.read_bytes() for path in backup.rglob("*") if path.is_file()}
    assert (copies, (folder / CORE).read_bytes()) == ({b'{"cells": [', b"mine"}, fresh[CORE])


def test_nothing_changes_if_the_backup_fails(course_and_update, fresh):
    folder, update = course_and_update
    write_files(folder, {CORE: b"work", "backups": b"a file in the way"})
    with pytest.raises(OSError):
        update({CORE: with_new_section(fresh[CORE], "A")})
    assert (folder / CORE).read_bytes() == b"work"


@pytest.mark.parametrize("trouble", ["git merge", "git fetch", "commits of its own"])
def test_a_clone_is_left_as_it_was_if_git_cannot_go_on(tmp_path, fresh, trouble):
    folder = cloned(tmp_path, {CORE: fresh[CORE], "README.md": b"1"})
    publish(tmp_path / "upstream", {CORE: with_new_section(fresh[CORE], "A"), "README.md": b"2"})
    (folder / "README.md").write_text("edited")
    if trouble == "git fetch":
        (tmp_path / "upstream").rename(tmp_path / "gone")
    elif trouble == "commits of its own":
        publish(folder, {})
    solve(folder, "chat")
    mine = (folder / CORE).read_bytes()
    with pytest.raises(WorkshopError, match=trouble):
        update_clone(folder, print)
    assert ((folder / CORE).read_bytes(), (folder / "README.md").read_text()) == (mine, "edited")


def test_helpers_above_an_answer_come_with_it(tmp_path, fresh):
    write_files(tmp_path, {CORE: fresh[CORE]})
    solve(tmp_path, "chat", code := f"def helper():\n    pass\n\n\n{exercises()['chat'].solution}")
    merged = carry_over(CORE, (tmp_path / CORE).read_bytes(), fresh[CORE])
    assert merged.kept == ["chat"]
    assert code in [cell.source for cell in nbformat.reads(merged.content, 4).cells]


@pytest.mark.parametrize(("tree", "answers"), [("solutions", 40), ("modules", 0)])
def test_a_folder_from_the_first_release(tmp_path, fresh, tree, answers):
    old = tmp_path / "old"
    unpack_release(old / "modules", tree)
    write_files(new := tmp_path / "new", fresh)
    for report in copy_work(old, new, fresh, print), update_installed(old, fresh, print):
        assert (len(report.kept), report.dropped) == (answers, [])
    assert [name for name in fresh if (old / name).read_bytes() != (new / name).read_bytes()] == []
    assert update_installed(old, fresh, print).changed == 0


def test_a_folder_from_a_newer_version_is_refused(tmp_path, fresh):
    write_files(tmp_path, {MANIFEST: b'{"format": 2}'})
    with pytest.raises(WorkshopError, match="newer than the package"):
        update_installed(tmp_path, fresh, print)


def test_the_command_names_a_path_that_jupyterlab_can_open(tmp_path, fresh, monkeypatch):
    folder = cloned(tmp_path, {CORE: fresh[CORE]})
    publish(tmp_path / "upstream", {CORE: with_new_section(fresh[CORE], "A")})
    solve(folder, "chat")
    monkeypatch.setenv(COURSE_VARIABLE, str(folder))
    result = workshop("update")
    assert (result.returncode, "kept for: chat." in result.stdout) == (0, True), result.stderr
    path = result.stdout.partition("and type: /")[2].split()[0]
    assert (folder / path / CORE.removeprefix("modules/")).is_file()
