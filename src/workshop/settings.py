"""Settings: from the environment, else from `.env` in the course folder."""

import io
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from workshop.errors import WorkshopError
from workshop.paths import course_folder

__all__ = ["PRACTICE", "Settings", "home", "read_settings"]

PRACTICE, RECORDED, REPLAY = "practice", "recorded", "replay"


@dataclass(frozen=True)
class Settings:
    """What was set, at the moment of reading."""

    folder: Path
    from_file: dict[str, str] = field(repr=False)
    bad_lines: tuple[int, ...] = ()

    def get(self, name: str) -> str | None:
        """One setting. A blank one counts as not set."""
        return os.environ.get(name, "").strip() or self.from_file.get(name)

    def is_on(self, name: str) -> bool:
        return (self.get(name) or "").lower() in ("on", "true", "yes", "1")

    @property
    def model(self) -> str:
        return self.get("WORKSHOP_MODEL") or PRACTICE

    @property
    def model_is_live(self) -> bool:
        """Whether an LLM really runs, and so may be slow."""
        return self.model.partition(":")[0] not in (PRACTICE, RECORDED, REPLAY)

    def path(self, value: str) -> Path:
        """A path from a setting, which means the same file from every module's folder."""
        return self.folder / Path(value).expanduser()


def read_settings() -> Settings:
    """Read the settings afresh, so that an edit to `.env` needs no restart."""
    folder = course_folder()
    lines = _read_env_file(folder / ".env")
    values = {line.key: line.value.strip() for line in lines if line.key and line.value}
    bad = tuple(
        line.original.line for line in lines if line.error or line.key and line.value is None
    )
    return Settings(folder, {name: value for name, value in values.items() if value}, bad)


def home(*inside: str) -> Path:
    """The folder for notes, checkpoints, logs and backups, or a folder inside it."""
    settings = read_settings()
    folder = settings.path(settings.get("WORKSHOP_HOME") or ".workshop").joinpath(*inside)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _read_env_file(path: Path) -> list[Binding]:
    if not path.is_file():
        return []
    raw = path.read_bytes()
    try:
        # Tells UTF-8 from UTF-16, with or without a byte-order mark, as Windows editors save them.
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        raise WorkshopError(f"{path} is not Unicode text. Save it again as UTF-8.") from None
    return list(parse_stream(io.StringIO(text, newline=None)))
