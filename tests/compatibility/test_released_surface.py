"""What was released keeps working. f469ff9.json lists that release's surface, and never changes."""

import inspect
import json
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

from workshop import script
from workshop.exercises.catalogue import find_exercise
from workshop.settings_advice import NAMES

pytestmark = pytest.mark.extras

RELEASED = json.loads(Path(__file__).with_name("f469ff9.json").read_text("utf-8"))


def require(module):
    package = module.partition(".")[0]
    if not find_spec(package):
        pytest.skip(f"{package} is not installed")


@pytest.mark.parametrize("module", RELEASED["imports"])
def test_names_import_and_take_the_same_arguments(module):
    require(module)
    for name, parameters in RELEASED["imports"][module].items():
        exec(f"from {module} import {name} as found", scope := {})
        if parameters is not None:
            now = inspect.signature(scope["found"]).parameters
            assert [p for p in now if p in parameters] == parameters, name
            added = [p for p in now.values() if p.name not in parameters]
            assert all(p.default is not p.empty or p.kind == p.VAR_KEYWORD for p in added), name


def test_every_module_imports():
    for module in RELEASED["modules"]:
        if not module.startswith("workshop.publish."):  # these need the authoring group
            assert import_module(module).__name__ == module


def test_an_old_path_gives_the_same_objects_whatever_was_imported_first():
    code = """
import workshop.processes.launch as new
from workshop.runtime import launch
from workshop.runtime.held_mcp import HeldSession
from workshop.mcp import PersistentSession
assert launch.last_words is new.log_tail and HeldSession is PersistentSession
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_name_that_never_existed_is_still_an_import_error():
    with pytest.raises(ImportError):
        from workshop.runtime.servers import nothing  # noqa: F401
    with pytest.raises(ImportError):
        import workshop.runtime.nothing  # noqa: F401


@pytest.mark.parametrize("module", RELEASED["commands"])
def test_commands_and_flags(module):
    require(module)
    main = typer.main.get_command(import_module(module).app)
    for name, flags in RELEASED["commands"][module].items():
        command = main.commands[name] if name else main
        assert set(flags) <= {flag for param in command.params for flag in param.opts}, name


@pytest.mark.parametrize("package", RELEASED["settings"])
def test_settings(package):
    require(package)
    folder = Path(find_spec(package).origin).parent
    source = "".join(path.read_text("utf-8") for path in folder.rglob("*.py"))
    assert [name for name in RELEASED["settings"][package] if f'"{name}"' not in source] == []
    assert set(RELEASED["settings"]["workshop"]) <= set(NAMES)


def test_exercises_and_scripts():
    assert all(find_exercise(name).solution for name in RELEASED["exercises"])
    assert all(script(name).is_file() for name in RELEASED["scripts"])
