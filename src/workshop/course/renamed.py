"""Finding a lesson's notebook after the learner has renamed or copied it."""

import json
import re
from collections.abc import Container
from pathlib import Path

_CHECKED = re.compile(rb"\bcheck\(\W*([\w.]+)")


def copies_of(path: Path, fresh: bytes, course_names: Container[str]) -> list[Path]:
    """The learner's other notebooks in that folder with this lesson's checks, or its first cell."""
    checks = set(_CHECKED.findall(fresh))
    first_id = f'"{json.loads(fresh)["cells"][0]["id"]}"'.encode()

    def is_copy(content: bytes) -> bool:
        return first_id in content or not checks.isdisjoint(_CHECKED.findall(content))

    others = [p for p in sorted(path.parent.glob("*.ipynb")) if p.name not in course_names]
    return [other for other in others if other.is_file() and is_copy(other.read_bytes())]
