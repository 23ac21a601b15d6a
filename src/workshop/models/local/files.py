"""Which model file the settings name, and whether this computer can run it."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from workshop.errors import WorkshopError
from workshop.settings import Settings

LOCAL = "local"
CONTEXT_TOKENS = 8192
WORKING_BYTES = 600_000_000
"""What the server needs beside the weights and the context: the prompt cache and its buffers."""
BYTES_PER_TOKEN = 75_000
"""Of context, for the default model. A larger model needs more."""

_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.+-]*/)*\w[\w.+-]*\.gguf)", re.I)


@dataclass(frozen=True)
class HubFile:
    repository: str
    name: str
    revision: str = "main"
    sha256: str = ""
    """If it is not given, the hub's own is used."""


DEFAULT = HubFile(
    "ggml-org/SmolLM3-3B-GGUF",
    "SmolLM3-Q4_K_M.gguf",
    "4965cb60b150737b68a0408c36aeefb65078f894",
    "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e",
)


def is_local(settings: Settings) -> bool:
    return settings.model.partition(":")[0].strip().lower() == LOCAL


def cache_folder(settings: Settings) -> Path:
    """Outside the course folder, so that every copy of the course shares one download."""
    given = settings.get("WORKSHOP_CACHE")
    folder = settings.path(given) if given else user_cache_path("agent-workshop", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _given(settings: Settings) -> str:
    return settings.model.partition(":")[2].strip()


def hub_file(settings: Settings) -> HubFile | None:
    """What to download. None for `local:FILE`, which wins if its first folder exists."""
    if not (given := _given(settings)):
        return DEFAULT
    found = _ON_THE_HUB.fullmatch(given)
    if not found or settings.path(given.partition("/")[0]).exists():
        return None
    return (
        DEFAULT
        if found.groups() == (DEFAULT.repository, DEFAULT.name)
        else HubFile(found[1], found[2])
    )


def model_file(settings: Settings) -> Path:
    if not (source := hub_file(settings)):
        return settings.path(_given(settings)).resolve()
    folder = "" if source == DEFAULT else source.repository
    return (cache_folder(settings) / folder / source.name).resolve()


def model_name(settings: Settings) -> str:
    return Path(_given(settings)).stem or "SmolLM3-3B"


def context_tokens(settings: Settings) -> int:
    given = re.sub(r"[,_ ]", "", settings.get("WORKSHOP_LOCAL_CONTEXT") or str(CONTEXT_TOKENS))
    if not given.isdecimal() or not 1024 <= int(given) <= 2**20:
        raise WorkshopError("WORKSHOP_LOCAL_CONTEXT should be a number of tokens, such as 32768.")
    return int(given)


def require_memory(settings: Settings, file_bytes: int) -> None:
    needed = file_bytes + WORKING_BYTES + context_tokens(settings) * BYTES_PER_TOKEN
    memory = psutil.virtual_memory()
    # macOS keeps little memory free, and makes room by compressing what is idle.
    free = (
        max(memory.available, memory.total // 2) if sys.platform == "darwin" else memory.available
    )
    if free < needed and (settings.get("WORKSHOP_LOCAL_MEMORY_CHECK") or "").lower() != "off":
        raise WorkshopError(
            f"There is too little free memory for the local model. It needs {gigabytes(needed)} "
            f"of memory, and {gigabytes(free)} is free. Close other programs, or watch a recording: "
            "workshop demo --recorded. To try anyway, set WORKSHOP_LOCAL_MEMORY_CHECK=off."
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
