"""Rules that hold for every lesson and script."""

import ast
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from workshop.course.blanks import blank
from workshop.course.build import is_current, stale_files
from workshop.course.catalogue import exercises, lessons
from workshop.paths import SOLUTIONS, module_names


def all_code():
    for lesson in lessons():
        for cell in re.findall(
            r"^```python.*?\n(.*?)\n```$", lesson.read_text("utf-8"), re.M | re.S
        ):
            yield lesson.name, cell
    for script in SOLUTIONS.glob("*/**/*.py"):
        yield script.name, script.read_text("utf-8")


def test_every_graph_has_a_step_limit():
    graphs = 0
    for name, code in all_code():
        calls = [
            ast.unparse(node.func) for node in ast.walk(ast.parse(code)) if hasattr(node, "func")
        ]
        made = sum(call in ("create_agent", "builder.compile") for call in calls)
        assert code.count("recursion_limit=") >= made, f"{name}:\n{code}"
        graphs += made
    assert graphs > 20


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


def test_a_broken_solution_fails_under_nbval(tmp_path):
    notebook = nbformat.read(SOLUTIONS / "01_agent_loop/core_agent_loop.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("    history.append(reply)\n", "")
    nbformat.write(notebook, tmp_path / "broken.ipynb")
    shutil.copy(SOLUTIONS.parent / "conftest.py", tmp_path)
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
        ("02_hand_built_react/react_agent.py", "", "→ 42"),
        ("03_stategraph/agent_graph.py", "", "multiply(a=6, b=7)"),
    ],
)
def test_a_script_runs_from_any_folder(tmp_path, script, typed, printed):
    command = [sys.executable, "-X", "utf8", SOLUTIONS / script]
    result = subprocess.run(
        command, input=typed, cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert printed in result.stdout, result.stderr
