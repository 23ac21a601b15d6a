"""Which model file the settings name, and whether this computer can run it."""

import os
from importlib.util import find_spec
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from workshop.errors import WorkshopError
from workshop.settings import Settings

LOCAL = "local"
REPOSITORY, FILE_NAME = "ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"
FILE_BYTES = 1_915_305_312
WORKING_BYTES = 1_200_000_000
"""What the server needs beside the weights: the context, the prompt cache and its buffers."""


def is_local(settings: Settings) -> bool:
    return settings.model.partition(":")[0].strip().lower() == LOCAL


def cache_folder(settings: Settings) -> Path:
    """Outside the course folder, so that every copy of the course shares one download."""
    given = settings.get("WORKSHOP_CACHE")
    folder = settings.path(given) if given else user_cache_path("agent-workshop", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def own_file(settings: Settings) -> Path | None:
    """The FILE of `local:FILE`."""
    given = settings.model.partition(":")[2].strip()
    return settings.path(given) if given else None


def model_file(settings: Settings) -> Path:
    return (own_file(settings) or cache_folder(settings) / FILE_NAME).resolve()


def model_name(settings: Settings) -> str:
    return file.stem if (file := own_file(settings)) else "SmolLM3-3B"


def require_extra() -> None:
    if not find_spec("xllamacpp"):
        raise WorkshopError(
            "The local model needs an extra package. Run: uv sync --inexact --extra local "
            "(with pip: pip install xllamacpp)"
        )


def require_memory(file_bytes: int) -> None:
    needed, free = file_bytes + WORKING_BYTES, psutil.virtual_memory().available
    if free < needed:
        raise WorkshopError(
            f"There is too little free memory for the local model. It needs {gigabytes(needed)} "
            f"of memory, and {gigabytes(free)} is free. "
            "Close other programs, or watch a recording: workshop demo --recorded"
        )


def require_gguf(path: Path) -> None:
    if not path.is_file():
        raise WorkshopError(f"There is no model file {path}. Check WORKSHOP_MODEL.")
    if not header(path).startswith(b"GGUF"):
        raise WorkshopError(f"{path} is not a GGUF file. Delete it, and download it again.")


def header(path: Path) -> bytes:
    """The start of the file, where GGUF names the model's architecture."""
    with path.open("rb") as file:
        return file.read(1024)


def threads(settings: Settings) -> int:
    """One for each physical core that this process may use, unless the settings say otherwise."""
    if given := settings.get("WORKSHOP_LOCAL_THREADS"):
        if not given.isdecimal() or not 0 < int(given) <= 512:
            raise WorkshopError("WORKSHOP_LOCAL_THREADS should be a number of cores, such as 4.")
        return int(given)
    cores = psutil.cpu_count(logical=False) or 1
    return min(cores, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cores


def gigabytes(count: int) -> str:
    return f"{count / 1e9:.1f} GB"
