"""Rules that hold for every lesson and script."""

import ast
import re
import shutil
import subprocess
import sys
from importlib import import_module

import nbformat
import pytest

from workshop import WorkshopError
from workshop.course.build import is_current, stale_files
from workshop.course.generate import learner_files
from workshop.course.restore import write_files
from workshop.exercises.blanks import blank
from workshop.exercises.catalogue import Exercise, exercises, lessons
from workshop.exercises.check_files import check_for
from workshop.paths import SOLUTIONS, is_checks, module_names


def all_code():
    for lesson in lessons():
        for cell in re.findall(
            r"^```python.*?\n(.*?)\n```$", lesson.read_text("utf-8"), re.M | re.S
        ):
            yield lesson.name, cell
    for script in SOLUTIONS.glob("*/**/*.py"):
        if not is_checks(script.relative_to(SOLUTIONS)):
            yield script.name, script.read_text("utf-8")


def step_limits(code):
    """For each graph that the code makes, whether it or its variable is given a limit."""
    nodes = list(ast.walk(ast.parse(code)))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    limited = {
        ast.unparse(call.func.value)
        for call in calls
        if getattr(call.func, "attr", "") == "with_config"
        and "recursion_limit" in [keyword.arg for keyword in call.keywords]
    }
    names = {n.value: ast.unparse(n.targets[0]) for n in nodes if isinstance(n, ast.Assign)}
    return [
        bool({ast.unparse(call), names.get(call)} & limited)
        for call in calls
        if re.fullmatch(r"create_agent|(?!re\.).*\.compile", ast.unparse(call.func))
    ]


def test_every_graph_has_a_step_limit():
    graphs = 0
    for name, code in all_code():
        limited = step_limits(code)
        assert all(limited), f"{name}:\n{code}"
        graphs += len(limited)
    assert graphs > 20


@pytest.mark.parametrize(
    ("code", "limited"),
    [
        ("create_agent(m, t).with_config(recursion_limit=5)", [True]),
        ("a = builder.compile()\na.with_config(recursion_limit=5)", [True]),
        ("create_agent(m, t)  # recursion_limit=5", [False]),
        ("a = create_agent(m, t)\nb.with_config(recursion_limit=5)", [False]),
    ],
)
def test_a_missing_step_limit_is_noticed(code, limited):
    assert step_limits(code) == limited


def test_lessons_import_only_public_names():
    for name, code in all_code():
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "workshop":
                public = getattr(import_module(node.module), "__all__", [])
                assert {alias.name for alias in node.names} <= set(public), (name, node.module)


def test_a_lessons_data_files_reach_the_learner_and_its_checks_do_not(tmp_path):
    (tmp_path / "01_data/checks").mkdir(parents=True)
    for name in ("checks.py", "checks/core.py", "checks/core.jsonl"):
        (tmp_path / "01_data" / name).touch()
    (tmp_path / "01_data/stock.csv").write_bytes(b"a,b\r\n")
    assert learner_files(tmp_path) == {"01_data/stock.csv": b"a,b\r\n"}


@pytest.mark.parametrize("module", module_names())
def test_a_module_has_a_core_lesson_of_three_exercises_and_a_further_one(module):
    kinds = [e.lesson.stem.split("_")[0] for e in exercises().values() if e.module == module]
    assert kinds[:4] == ["core", "core", "core", "further"]


def test_links_lead_somewhere(course):
    for path in [*course.glob("modules/**/*.ipynb"), *course.glob("modules/**/*.md")]:
        for target in re.findall(r"\]\((?!http)([\w./]+)\)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name}: {target}"


def test_learners_get_no_solution_and_no_output(fresh_files):
    for name, content in fresh_files.items():
        assert b"SOLUTION" not in content, name
        assert b'"output_type"' not in content, name


def test_a_check_is_found_in_any_file_of_its_folder_and_other_files_are_not_run(tmp_path):
    decorator = 'from workshop.exercises import checks\n{}\n@checks(nudge={}, approach="")\n'
    files = {
        "checks/a_server.py": "raise SystemExit",
        "checks/helpers.py": "NUDGE = 'from a neighbour'",
        "checks/lab.py": decorator.format("from .helpers import *", "NUDGE") + "def in_lab(_): ...",
        "checks.py": decorator.format("", "'beside the lesson'") + "def beside(_): ...",
    }
    write_files(tmp_path, {name: code.encode() for name, code in files.items()})
    found = [check_for(Exercise(name, tmp_path / "lab.md", "")) for name in ("in_lab", "beside")]
    assert [check.nudge for check in found] == ["from a neighbour", "beside the lesson"]
    with pytest.raises(WorkshopError, match="has no check"):
        check_for(Exercise("unwritten", tmp_path / "lab.md", ""))


def test_an_unclosed_solution_block_is_refused():
    with pytest.raises(ValueError, match="END SOLUTION"):
        blank("def f():\n    # BEGIN SOLUTION\n    return 1\n")


def test_staleness_is_noticed(course, tmp_path):
    modules = course / "modules"
    assert stale_files(SOLUTIONS, modules) == []
    (modules / "05_mcp/math_server.py").write_text("edited")
    (modules / "05_mcp/left_over.py").write_text("")
    assert stale_files(SOLUTIONS, modules) == ["05_mcp/left_over.py", "05_mcp/math_server.py"]
    for suffix in (".md", ".ipynb"):
        shutil.copy(SOLUTIONS / f"welcome{suffix}", tmp_path)
    assert is_current(tmp_path / "welcome.md")
    (tmp_path / "welcome.md").write_text("# Changed")
    assert not is_current(tmp_path / "welcome.md")


@pytest.mark.processes
def test_a_broken_solution_fails_under_nbval(tmp_path):
    notebook = nbformat.read(SOLUTIONS / "01_agent_loop/core_agent_loop.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("    history.append(reply)\n", "")
    nbformat.write(notebook, tmp_path / "broken.ipynb")
    shutil.copy(SOLUTIONS.parent / "conftest.py", tmp_path)
    shutil.copytree(SOLUTIONS.parent / "tests/support", tmp_path / "support")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "-vv", "."]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert "chat: not right yet" in result.stdout


@pytest.mark.parametrize(
    ("script", "typed", "printed"),
    [
        (
            "01_agent_loop/play_the_model.py",
            'add {\ncrates_in {"warehouse": "south"}\nBye\n',
            '"58"',
        ),
        ("02_hand_built_react/react_agent.py", "", "→ 1392"),
        ("03_stategraph/agent_graph.py", "", "multiply(a=6, b=7)"),
    ],
)
@pytest.mark.processes
def test_a_script_runs_from_any_folder(tmp_path, script, typed, printed):
    command = [sys.executable, "-X", "utf8", SOLUTIONS / script]
    result = subprocess.run(
        command, input=typed, cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert printed in result.stdout, result.stderr
