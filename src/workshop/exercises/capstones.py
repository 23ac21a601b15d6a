"""A capstone's packages are installed only when someone asks for that capstone."""

from importlib.util import find_spec

from workshop.errors import WorkshopError


def require_capstone(name: str) -> None:
    if find_spec(name) is None:
        package = name.replace("_", "-")
        raise WorkshopError(
            f"This capstone is not installed yet. In a terminal, run: uv sync --inexact --package "
            f"{package}\nThen try again; in a notebook, restart the kernel first."
        )
