"""The course outside the checkout: from a wheel, from git, with pip, and after an update."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest
from support.browser import jupyterlab
from support.processes import WORKSHOP

from workshop.paths import SOLUTIONS

pytestmark = pytest.mark.downloads

ROOT = SOLUTIONS.parent
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]


def run(*command, **options):
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """The working files as a repository of their own, with a learner's secrets beside them."""
    folder = tmp_path / "clone"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "-A"], ["commit", "-m", "First"]):
        run(*GIT, *step, cwd=folder)
    (folder / ".env").write_text("WORKSHOP_API_KEY=secret")
    (folder / "solutions/05_mcp/.env").write_text("WORKSHOP_API_KEY=secret")
    return folder


def works_outside_the_checkout(python, tmp_path):
    workshop, course = python.with_name("workshop"), tmp_path / "mon café été"
    env = {name: value for name, value in os.environ.items() if not name.startswith("WORKSHOP_")}
    run(workshop, "init", course, env=env)
    report = json.loads(
        run(workshop, "demo", "--json", cwd=course, env={**env, "PYTHONIOENCODING": "ascii"})
    )
    assert report["answer"].endswith("and 60") and (course / ".workshop/notes.db").exists()
    with jupyterlab([workshop], cwd=course, env=env) as url:
        assert httpx.get(
            f"{url}/api/contents/modules/welcome.ipynb?token=test", trust_env=False
        ).is_success
    assert (course / ".env").exists()


def environment(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv/bin/python"


def test_the_wheel_with_plain_pip(clone, tmp_path):
    run("uv", "build", "--wheel", cwd=clone)
    [wheel] = clone.glob("dist/*.whl")
    shipped = {
        n.removeprefix("workshop/") for n in zipfile.ZipFile(wheel).namelist() if "/solutions/" in n
    }
    assert shipped == set(run("git", "ls-files", "solutions", cwd=clone).splitlines())
    python = environment(tmp_path)
    # By way of a folder of wheels, as the instructor's guide has it for a room with no network.
    run(python, "-m", "pip", "wheel", "-c", "constraints.txt", "-w", "wheels", wheel, cwd=clone)
    run(python, "-m", "pip", "install", "--no-index", "-f", "wheels", "agent-workshop", cwd=clone)
    works_outside_the_checkout(python, tmp_path)


def test_from_a_git_url(clone, tmp_path):
    python = environment(tmp_path)
    source = f"git+{clone.as_uri()}"
    run(
        "uv",
        "pip",
        "install",
        "--compile-bytecode",
        "-p",
        python,
        "-c",
        "constraints.txt",
        source,
        cwd=clone,
    )
    works_outside_the_checkout(python, tmp_path)


def test_an_update_as_the_docs_give_it_keeps_the_learners_work(clone, tmp_path):
    mine, changed = tmp_path / "mine", "modules/05_mcp/counter_server.py"
    run("git", "clone", clone, mine)
    (mine / changed).write_text("my work")
    (clone / changed).write_text("the new version")
    run(*GIT, "commit", "-am", "Second", cwd=clone)
    steps = (
        (ROOT / "docs/install.md")
        .read_text("utf-8")
        .split("## Taking a new version")[1]
        .split("```")[1]
    )
    assert steps.split() == ["text", "uv", "run", "workshop", "update"]
    run(*WORKSHOP, "update", env={**os.environ, "WORKSHOP_COURSE": str(mine)})
    assert (mine / changed).read_text() == "the new version"
    assert [path.read_text() for path in mine.glob("backups/*/05_mcp/*.py")] == ["my work"]


def test_the_commands_in_the_readme_and_the_docs(clone, tmp_path):
    """Each line of a `console` block, in a fresh clone. Commands with placeholders are `text`."""
    (clone / ".env").unlink()
    pages = [clone / "README.md", *clone.glob("docs/*.md")]
    blocks = re.findall(r"```console\n(.*?)```", "".join(p.read_text("utf-8") for p in pages), re.S)
    commands = {line.partition("#")[0].strip() for line in "".join(blocks).splitlines()}
    assert {"uv run workshop start", "uv run workshop demo", "uv run pytest"} <= commands
    hidden = ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "WORKSHOP_", "PYTEST_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    for command in sorted(commands):
        if command.endswith("workshop start"):
            with jupyterlab(command.split()[:-1], cwd=clone, env=env) as url:
                assert httpx.get(f"{url}/lab?token=test", trust_env=False).is_success
        else:  # CI runs the whole suite by itself, so here one test proves the command
            run(
                *command.split(),
                *["-k", "welcome"] * command.endswith("pytest"),
                cwd=clone,
                env=env,
            )
