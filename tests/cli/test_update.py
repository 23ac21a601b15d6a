"""`workshop update`, in an installed course and in a clone whose upstream is a folder."""

import json
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from support.courses import cloned, git, publish
from support.processes import workshop
from support.stored import unpack

from workshop import WorkshopError
from workshop.course.carry_over import carry_over
from workshop.course.generate import cell_id, notebook_bytes
from workshop.course.manifest import MANIFEST, manifest
from workshop.course.restore import write_files
from workshop.course.transaction import finish
from workshop.course.update import copy_work, update_clone, update_installed
from workshop.exercises.catalogue import exercises
from workshop.paths import COURSE_VARIABLE

CORE = "modules/01_agent_loop/core_agent_loop.ipynb"
SERVER = "modules/05_mcp/text_server.py"


@pytest.fixture
def fresh(fresh_files):
    wanted = ("01_agent_loop/", "05_mcp/text_server.py", "06_a2a/")
    return {f"modules/{name}": new for name, new in fresh_files.items() if name.startswith(wanted)}


def finished(folder, update):
    finish(folder, print)
    return update


@pytest.fixture(params=["installed", "clone"])
def course_and_update(request, tmp_path, fresh):
    """A course folder, and a function that releases changed files and then updates it."""
    if request.param == "clone":
        folder = cloned(tmp_path, fresh)
    else:
        write_files(folder := tmp_path / "my café", fresh | manifest(fresh))

    def update(changes):
        fresh.update(changes)
        if request.param == "installed":
            report = update_installed(folder, fresh)
        else:
            publish(tmp_path / "upstream", fresh)
            report = update_clone(folder)
        finish(folder, print)
        return report, sorted(folder.glob("backups/*"), key=lambda path: path.stat().st_mtime_ns)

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


def test_an_answer_follows_its_exercise_to_another_notebook(course_and_update, fresh):
    folder, update = course_and_update
    solve(folder, "chat")
    lab, old = CORE.replace("core_agent_loop", "lab_new"), nbformat.reads(fresh[CORE], 4)
    moved = [cell for cell in old.cells if cell.source.startswith("def chat(")]
    old.cells.remove(moved[0])
    changes = {CORE: old, lab: nbformat.v4.new_notebook(cells=moved)}
    report, _ = update({name: notebook_bytes(notebook) for name, notebook in changes.items()})
    assert (report.kept, report.dropped) == (["chat"], [])
    assert nbformat.read(folder / lab, 4).cells[0].source == exercises()["chat"].solution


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
    assert report.dropped == [
        "core_agent_loop.ipynb, which cannot be read",
        "any edits to modules/ideas.txt",
    ]
    copies = {path.read_bytes() for path in backup.rglob("*") if path.is_file()}
    assert (copies, (folder / CORE).read_bytes()) == ({b'{"cells": [', b"mine"}, fresh[CORE])


def test_nothing_changes_if_the_backup_fails(course_and_update, fresh):
    folder, update = course_and_update
    write_files(folder, {CORE: b"work", "backups": b"a file in the way"})
    with pytest.raises(WorkshopError, match="Nothing was changed"):
        update({CORE: with_new_section(fresh[CORE], "A")})
    assert (folder / CORE).read_bytes() == b"work"


@pytest.mark.parametrize("trouble", ["You edited README.md", "git fetch", "commits of its own"])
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
        update_clone(folder)
    assert ((folder / CORE).read_bytes(), (folder / "README.md").read_text()) == (mine, "edited")


def test_helpers_above_an_answer_come_with_it(tmp_path, fresh):
    write_files(tmp_path, {CORE: fresh[CORE]})
    solve(tmp_path, "chat", code := f"def helper():\n    pass\n\n\n{exercises()['chat'].solution}")
    merged = carry_over(CORE, (tmp_path / CORE).read_bytes(), fresh[CORE])
    assert merged.kept == ["chat"]
    assert code in [cell.source for cell in nbformat.reads(merged.content, 4).cells]


def edit_cells(folder, change):
    notebook = json.loads((folder / CORE).read_bytes())
    for number, cell in enumerate(notebook["cells"]):
        change(number, cell)
    notebook["nbformat_minor"] = 5 if "id" in notebook["cells"][0] else 4
    (folder / CORE).write_text(json.dumps(notebook))


def without_id(number, cell):
    del cell["id"]


def with_new_id(number, cell):
    cell.update(id=f"editor-{number}", metadata={})


@pytest.mark.parametrize("editor", [without_id, with_new_id])
def test_an_added_cell_is_kept_although_an_editor_changed_the_ids(course_and_update, fresh, editor):
    folder, update = course_and_update
    solve(folder, "chat")
    edit_cells(folder, editor)
    reworded = with_new_section(fresh[CORE].replace(b" model", b" LLM", 3), "News")
    report, _ = update({CORE: reworded})
    assert (report.kept, report.dropped) == (["chat"], [])
    cells = sources(folder)
    assert cells[cells.index(exercises()["chat"].solution) + 1] == "# my notes on chat"
    assert len(cells) == len(nbformat.reads(reworded, 4).cells) + 1


def test_with_no_ids_and_no_record_a_used_helper_is_kept_and_the_rest_is_named(tmp_path, fresh):
    write_files(tmp_path, {CORE: fresh[CORE]})
    solve(tmp_path, "chat", "def chat(model, history, text):\n    return helper(text)")
    notebook = nbformat.read(tmp_path / CORE, 4)
    notebook.cells.append(new_code_cell(helper := "def helper(text):\n    return text"))
    nbformat.write(notebook, tmp_path / CORE)
    edit_cells(tmp_path, without_id)
    merged = carry_over(CORE, (tmp_path / CORE).read_bytes(), fresh[CORE])
    assert helper in [cell.source for cell in nbformat.reads(merged.content, 4).cells]
    [dropped] = merged.dropped
    assert dropped.endswith("may be yours: '# my notes on chat'")


def test_edits_to_other_cells_and_files_are_named(course_and_update, fresh):
    folder, update = course_and_update
    edit_cells(folder, lambda number, cell: number or cell["source"].insert(0, "My title\n"))
    write_files(folder, {(script := "modules/06_a2a/math_agent.py"): b"# mine"})
    report, _ = update({CORE: with_new_section(fresh[CORE], "A"), script: b"# new"})
    assert report.dropped == [
        "in core_agent_loop.ipynb, cells that you edited: 'My title'",
        f"your edits to {script}",
    ]


def test_a_renamed_notebooks_answers_are_kept_and_a_copy_is_named(course_and_update, fresh):
    folder, update = course_and_update
    solve(folder, "chat")
    renamed = (folder / CORE).rename((folder / CORE).with_name("my loop.ipynb"))
    mine = renamed.read_bytes()
    report, _ = update({CORE: with_new_section(fresh[CORE], "A")})
    assert (report.kept, report.dropped, renamed.read_bytes()) == (["chat"], [], mine)
    assert "renamed core_agent_loop.ipynb to my loop.ipynb" in report.notes[0]
    assert exercises()["chat"].solution in sources(folder)
    report, _ = update({CORE: with_new_section(fresh[CORE], "B")})
    assert report.dropped == ["my loop.ipynb, your copy of core_agent_loop.ipynb"]


def test_work_in_a_file_that_the_course_dropped_stays_and_is_named(
    course_and_update, fresh, tmp_path
):
    folder, update = course_and_update
    write_files(folder, {SERVER: b"# mine"})
    del fresh[SERVER]
    (tmp_path / "upstream" / SERVER).unlink(missing_ok=True)
    report, _ = update({})
    assert (folder / SERVER).read_bytes() == b"# mine"
    assert report.notes[0].startswith(f"{SERVER} is no longer part of the course")


@pytest.mark.parametrize(
    ("platform", "changed", "warned"),
    [
        ("win32", "pyproject.toml", True),
        ("win32", "README.md", False),
        ("linux", "pyproject.toml", False),
    ],
)
def test_on_windows_it_says_when_uv_will_have_to_replace_the_running_command(
    tmp_path, monkeypatch, platform, changed, warned
):
    monkeypatch.setattr("workshop.course.update.sys", SimpleNamespace(platform=platform))
    folder = cloned(tmp_path, {changed: b"old"})
    publish(tmp_path / "upstream", {changed: b"new"})
    assert ("workshop.exe" in " ".join(finished(folder, update_clone(folder)).notes)) == warned


def test_a_clone_ends_as_a_checkout_would_leave_it(tmp_path):
    folder = cloned(tmp_path, {"a": b"file", "b/c": b"in a folder", "run": b"1", "old/x": b""})
    git(upstream := tmp_path / "upstream", "rm", "-r", "a", "b", "old")
    write_files(upstream, {"a/d": b"in a folder", "b": b"file", "run": b"2", "[é] *": b""})
    (upstream / "run").chmod(0o755)
    publish(upstream, {})
    finished(folder, update_clone(folder))
    assert git(folder, "status", "--porcelain") == b""
    assert git(folder, "rev-parse", "HEAD") == git(upstream, "rev-parse", "HEAD")
    assert not (folder / "old").exists() and not (folder / "backups").exists()


@pytest.mark.parametrize(
    ("tree", "kept"), [("solved", ["read_task", "executor.py", "text_agent.py"]), ("unsolved", [])]
)
def test_a_folder_from_the_first_release(tmp_path, fresh, tree, kept):
    old, script = unpack("f469ff9", tmp_path) / tree, "modules/06_a2a/executor.py"
    door = (old / script).with_name("door.py").read_bytes()
    write_files(new := tmp_path / "new", fresh)
    assert finished(new, copy_work(old, new, fresh)).kept == kept
    assert finished(old, update_installed(old, fresh)).kept == kept
    assert (old / script).read_bytes() == (door if kept else fresh[script])
    assert [name for name in fresh if (old / name).read_bytes() != (new / name).read_bytes()] == []
    assert update_installed(old, fresh).changed == 0


def test_a_folder_from_the_last_release(tmp_path, fresh):
    unpack("f664141", tmp_path)
    script = (tmp_path / "modules/06_a2a/executor.py").read_bytes()
    solve(tmp_path, "chat")
    fresh[CORE] = with_new_section(fresh[CORE], "News")
    assert "chat" in finished(tmp_path, update_installed(tmp_path, fresh)).kept
    assert {"News", exercises()["chat"].solution, "# my notes on chat"} < set(sources(tmp_path))
    assert (tmp_path / "modules/06_a2a/executor.py").read_bytes() == script


def test_a_folder_from_a_newer_version_is_refused(tmp_path, fresh):
    write_files(tmp_path, {MANIFEST: b'{"format": 2}'})
    with pytest.raises(WorkshopError, match="newer than the package"):
        update_installed(tmp_path, fresh)


def test_the_command_names_a_path_that_jupyterlab_can_open(tmp_path, fresh, monkeypatch):
    folder = cloned(tmp_path, {CORE: fresh[CORE]})
    publish(tmp_path / "upstream", {CORE: with_new_section(fresh[CORE], "A")})
    solve(folder, "chat")
    monkeypatch.setenv(COURSE_VARIABLE, str(folder))
    result = workshop("update")
    assert (result.returncode, "kept for: chat." in result.stdout) == (0, True), result.stderr
    path = result.stdout.partition("and type: /")[2].split()[0]
    assert (folder / path / CORE.removeprefix("modules/")).is_file()


@pytest.mark.processes
def test_the_command_keeps_work_that_was_saved_with_windows_line_endings(
    tmp_path, fresh, monkeypatch
):
    older = fresh | {CORE: with_new_section(fresh[CORE], "Older")}
    write_files(folder := tmp_path / "my café", older | manifest(older))
    solve(folder, "chat")
    (folder / CORE).write_text((folder / CORE).read_text("utf-8"), "utf-8", newline="\r\n")
    monkeypatch.setenv(COURSE_VARIABLE, str(folder))
    result = workshop("update")
    assert (result.returncode, "kept for: chat." in result.stdout) == (0, True), result.stderr
    assert exercises()["chat"].solution in sources(folder) and "Older" not in sources(folder)
