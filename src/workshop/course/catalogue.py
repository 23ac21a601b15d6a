"""The course's lessons and exercises, as found in `solutions/`."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from workshop.course.blanks import BEGIN
from workshop.errors import WorkshopError
from workshop.paths import SOLUTIONS, module_names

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
    def module(self) -> str:
        return self.lesson.parent.name

    @property
    def number(self) -> str:
        return self.module[:2]

    @property
    def is_script(self) -> bool:
        return self.id.endswith(".py")

    @property
    def notebook(self) -> str:
        return f"{self.module}/{self.lesson.stem}.ipynb"

    @property
    def file(self) -> str:
        """Where, under `modules/`, the learner writes."""
        return f"{self.module}/{self.id}" if self.is_script else self.notebook


def lessons(solutions: Path = SOLUTIONS) -> list[Path]:
    """Every lesson's source. In a module, the core lesson's name sorts first."""
    found = [*solutions.glob("*.md"), *sorted(solutions.glob("[0-9][0-9]_*/*.md"))]
    return [path for path in found if path.name != "README.md"]


@cache
def exercises() -> dict[str, Exercise]:
    """Every exercise by id, in the order a learner meets them."""
    found: dict[str, Exercise] = {}
    for lesson in lessons():
        for cell in _CELL.findall(lesson.read_text(encoding="utf-8")):
            if BEGIN in cell:
                name, solution = _DEFINED.findall(cell)[0], cell
            elif script := _SCRIPT_CHECK.search(cell):
                name, solution = script[1], (lesson.parent / script[1]).read_text(encoding="utf-8")
            else:
                continue
            if name in found:
                raise WorkshopError(f"Two exercises are called {name}. Rename the one in {lesson}.")
            found[name] = Exercise(name, lesson, solution)
    return found


def find_exercise(name: str) -> Exercise:
    if name in exercises():
        return exercises()[name]
    near = get_close_matches(name, exercises(), n=1)
    advice = f"Did you mean {near[0]}?" if near else "Keep the name that the exercise gave."
    raise WorkshopError(f"There is no exercise called {name}. {advice}")


def find_module(typed: str) -> str:
    """A module's folder name from `5`, `05`, `05_mcp` or `modules/05_mcp/`."""
    name = Path(typed.strip()).name
    for module in module_names():
        if name == module or name.zfill(2) == module[:2]:
            return module
    raise WorkshopError(f"There is no module {typed!r}. Choose from {', '.join(module_names())}.")
