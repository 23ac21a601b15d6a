"""The docs say what the code does."""

import ast
import pkgutil
import re

import pytest
import typer
from nbformat.v4 import new_code_cell, new_notebook

from workshop.cli.main import app
from workshop.course.execute import execute
from workshop.exercises.catalogue import exercises
from workshop.paths import SOLUTIONS
from workshop.settings_advice import NAMES
from workshop.system.evaluation_tasks import TASKS

ROOT = SOLUTIONS.parent


def page(name):
    return (ROOT / name).read_text("utf-8")


def test_every_command_option_and_setting_is_documented():
    reference = page("docs/commands.md")
    commands = typer.main.get_command(app).commands
    inner = {f"desk {name}": command for name, command in commands["desk"].commands.items()}
    for name, command in (commands | inner).items():
        [row] = re.findall(rf"^\| `workshop {name}\b(?! [a-z]).*?` \|", reference, re.M)
        assert {o for param in command.params for o in param.opts if "--" in o} == set(
            re.findall(r"--[\w-]+", row)
        )
    assert set(re.findall(r"WORKSHOP_\w+", reference)) == set(NAMES)


def test_the_layout_names_every_part_of_the_package():
    table = page("docs/system.md").split("| In `src/workshop/` |")[1].split("\n\n")[0]
    listed = re.findall(r"`(\w+)(?:/|\.py)`", table)
    parts = [module.name for module in pkgutil.iter_modules([ROOT / "src/workshop"])]
    assert sorted(listed) == sorted(parts)


def test_the_counts():
    assert f"{len(exercises())} checked exercises" in page("README.md")
    assert f"runs {len(TASKS)} tasks" in page("docs/models.md")


def test_troubleshooting_quotes_messages_that_exist():
    texts = "\n".join(
        node.value
        for path in ROOT.glob("src/**/*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    seen = re.findall(r"^\| ([^|]*`[^|]*) \|", page("docs/troubleshooting.md"), re.M)
    assert len(seen) > 20
    assert [q for cell in seen for q in re.findall("`(.*?)`", cell) if q not in texts] == []


@pytest.mark.processes
def test_the_cheat_sheets_example_runs(tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", page("docs/cheat-sheet.md"), re.S)
    notebook = new_notebook(
        cells=[new_code_cell("import workshop; workshop.setup()"), new_code_cell(code)]
    )
    shown = execute(notebook, tmp_path).cells[1].outputs[-1].data["text/plain"]
    assert "→ 42" in shown and "→ pots" in shown


def test_commands_are_written_so_that_powershell_takes_them():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *SOLUTIONS.glob("**/*.md")]
    pages += [*ROOT.glob("capstones/*/README.md"), *ROOT.glob("capstones/*/solution/*.md")]
    pages += [ROOT / "template/README.md", ROOT / "benchmarks/README.md"]
    only_in_bash = re.compile(
        r"^(?:[A-Z_]+=\S* +(?!#)\S|export |source "
        r"|(?:uv|curl|workshop|python) .*(?: && | [<>] |'.*\".*'$| \\$))"
    )
    blocks = [
        b
        for path in pages
        for b in re.findall(
            r"^```(?:text|console)\n(.*?)^```", path.read_text("utf-8"), re.M | re.S
        )
    ]
    on_laptops = [block for block in blocks if "/opt/hub" not in block]
    assert len(on_laptops) > 20
    assert [
        line for block in on_laptops for line in block.splitlines() if only_in_bash.search(line)
    ] == []
