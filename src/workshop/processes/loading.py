"""Importing a lesson's script."""

import sys
import traceback
from pathlib import Path
from types import ModuleType

from workshop.errors import WorkshopError


def load_script(path: Path | str) -> ModuleType:
    """Import a script as it is saved now, without running its `__main__` part."""
    path = Path(path).resolve()
    module = ModuleType(f"workshop_script_{path.stem}")
    module.__file__ = str(path)
    try:
        code = compile(path.read_bytes(), path, "exec")
    except SyntaxError as error:
        error.filename = path.name
        raise WorkshopError("".join(traceback.format_exception_only(error)).rstrip()) from None
    # Dataclasses and Pydantic look a class's module up by name.
    sys.modules[module.__name__] = module
    exec(code, module.__dict__)
    return module
