"""The course's lessons and exercises, as found in `solutions/` and `capstones/`."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.exercises.blanks import BEGIN
from workshop.paths import CAPSTONES, SOLUTIONS, capstone_names, module_names

WELCOME = SOLUTIONS / "welcome.md"
ASSIGNMENT = SOLUTIONS / "assignment" / "final_assignment.md"

_CELL = re.compile(r"^```python[^\n]*\n(.*?)\n```$", re.M | re.S)
_DEFINED = re.compile(r"^(?:async def|def|class) (\w+)", re.M)
_SCRIPT_CHECK = re.compile(r'\bcheck\("(\w+\.py)"\)')


@dataclass(frozen=True)
class Exercise:
    id: str
    """The name of the function or class to write, or of the script with its `.py`."""
    lesson: Path
    solution: str

    @property
    def in_capstone(self) -> bool:
        return self.lesson.is_relative_to(CAPSTONES)

    @property
    def module(self) -> str:
        """The folder name of its module or capstone."""
        return self.lesson.stem if self.in_capstone else self.lesson.parent.name

    @property
    def number(self) -> str:
        """The module's name in commands, such as `05`. A capstone and the assignment go by their names."""
        return self.module[:2] if self.module[:2].isdigit() else self.module

    @property
    def has_solution(self) -> bool:
        """False for the assignment, whose `solution` holds only the starting code."""
        return BEGIN in self.solution

    @property
    def is_script(self) -> bool:
        return self.id.endswith(".py")

    @property
    def tree(self) -> str:
        return "capstones" if self.in_capstone else "modules"

    @property
    def notebook(self) -> str:
        return notebook_path(self.lesson).partition("/")[2]

    @property
    def file(self) -> str:
        """Where, under its tree, the learner writes."""
        return f"{self.module}/{self.id}" if self.is_script else self.notebook


def defined_names(code: str) -> list[str]:
    """The top-level functions and classes, also of code that does not compile."""
    return _DEFINED.findall(code)


def lessons(solutions: Path = SOLUTIONS) -> list[Path]:
    """Every lesson's source. In a module, the core lesson's name sorts first."""
    found = [*solutions.glob("*.md"), *sorted(solutions.glob("[0-9][0-9]_*/*.md"))]
    found += solutions.glob(f"{ASSIGNMENT.parent.name}/*.md")
    return [path for path in found if path.name != "README.md"]


def capstone_lessons() -> list[Path]:
    return sorted(CAPSTONES.glob("*/solution/*.md"))


def all_lessons() -> list[Path]:
    return [*lessons(), *capstone_lessons()]


def lesson_name(lesson: Path) -> str:
    """What a track calls it, such as `05_mcp/core_mcp`. A capstone goes by its name."""
    in_module = lesson.parent.parent == SOLUTIONS
    return f"{lesson.parent.name}/{lesson.stem}" if in_module else lesson.stem


def lesson_kind(lesson: Path) -> str:
    """The first word of its file's name, such as `core` or `quiz`."""
    return lesson.stem.partition("_")[0]


@cache
def lesson_title(lesson: Path) -> str:
    return lesson.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def notebook_path(lesson: Path) -> str:
    """The learner's notebook, from the course folder."""
    if lesson.is_relative_to(CAPSTONES):
        return f"capstones/{lesson.stem}/lesson/{lesson.stem}.ipynb"
    return f"modules/{lesson_name(lesson)}.ipynb"


@cache
def exercises() -> dict[str, Exercise]:
    """The modules' exercises by id, in the order a learner meets them."""
    apart = [ASSIGNMENT, *capstone_lessons()]
    return {name: found for name, found in all_exercises().items() if found.lesson not in apart}


@cache
def all_exercises() -> dict[str, Exercise]:
    """The modules' exercises, then the assignment's and the capstones'."""
    found: dict[str, Exercise] = {}
    for lesson in all_lessons():
        for cell in _CELL.findall(lesson.read_text(encoding="utf-8")):
            if BEGIN in cell:
                name, solution = defined_names(cell)[0], cell
            elif script := _SCRIPT_CHECK.search(cell):
                name, solution = script[1], (lesson.parent / script[1]).read_text(encoding="utf-8")
            else:
                continue
            if name in found:
                raise WorkshopError(f"Two exercises are called {name}. Rename the one in {lesson}.")
            found[name] = Exercise(name, lesson, solution)
    return found


def find_exercise(name: str) -> Exercise:
    if found := all_exercises().get(name):
        return found
    near = get_close_matches(name, all_exercises(), n=1)
    advice = f"Did you mean {near[0]}?" if near else "Keep the name that the exercise gave."
    raise WorkshopError(f"There is no exercise called {name}. {advice}")


def find_module(typed: str) -> str:
    """A module's folder name from `5`, `05`, `05_mcp` or `modules/05_mcp/`, or a capstone's."""
    name = Path(typed.strip()).name.replace("-", "_")
    known = [*module_names(), ASSIGNMENT.parent.name, *capstone_names()]
    for module in known:
        if name == module or module.startswith(f"{name.zfill(2)}_") and name.isdigit():
            return module
    raise WorkshopError(f"There is no module {typed!r}. Choose from {', '.join(known)}.")
