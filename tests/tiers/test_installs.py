"""The course outside the checkout: from a wheel, from git, with pip, and after an update."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest
from support.browser import jupyterlab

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
    run(python, "-m", "pip", "install", "-c", clone / "constraints.txt", wheel)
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
    mine, changed = tmp_path / "mine", "modules/05_mcp/math_server.py"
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
    for step in steps.splitlines()[1:]:
        run(*step.split(), cwd=mine)
    assert (mine / changed).read_text() == "the new version"
    assert (mine / changed.replace("modules", "my-work")).read_text() == "my work"
