"""Finding the one server of a model file, and starting it if there is none."""

import hashlib
import json
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from workshop.errors import WorkshopError
from workshop.models.local import engine, files, users
from workshop.processes import launch
from workshop.processes.servers import started_as_server
from workshop.settings import Settings


@dataclass(frozen=True)
class Address:
    url: str
    key: str = field(repr=False)
    pid: int
    started: float


def prepare(settings: Settings) -> Address | None:
    """If the settings name a local model, download and start it, where the user can watch."""
    ensure_downloaded(settings)
    return address(settings) if files.is_local(settings) else None


def ensure_downloaded(settings: Settings) -> None:
    if not files.is_local(settings):
        return
    engine.require_extra()
    file = files.model_file(settings)
    if not file.exists() and (source := files.hub_file(settings)):
        if started_as_server():  # its progress bar would go to a log that nobody is reading
            raise WorkshopError("The local model is not downloaded yet. Run: workshop doctor")
        from workshop.models.local.download import download

        engine.require_engine()
        download(source, file, settings)


def server_folder(settings: Settings) -> Path:
    name = hashlib.sha1(bytes(files.model_file(settings))).hexdigest()[:12]
    (folder := files.cache_folder(settings) / f"server-{name}").mkdir(mode=0o700, exist_ok=True)
    return folder


def address(settings: Settings) -> Address:
    users.add_this_process(folder := server_folder(settings))
    with FileLock(folder / "start.lock"):
        return _running(folder) or _start(settings, folder)


def _running(folder: Path) -> Address | None:
    try:
        found = Address(**json.loads((folder / "address.json").read_text()))
    except (
        FileNotFoundError,
        PermissionError,
    ):  # the second, on Windows, while it is being renamed
        return None
    return found if users.is_alive(found.pid, found.started) else None


def _start(settings: Settings, folder: Path) -> Address:
    files.require_gguf(file := files.model_file(settings))
    files.require_memory(settings, file.stat().st_size)
    numbers = [str(files.threads(settings)), str(files.context_tokens(settings))]
    # Windows cannot replace a file that is open, as this one is each time that we look at it.
    (folder / "address.json").unlink(missing_ok=True)
    command = [sys.executable, "-P", "-m", "workshop.models.local.server"]
    with (log := folder / "server.log").open("wb") as output:
        process = subprocess.Popen(
            [*command, file, folder, *numbers],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=launch.environment(),
            **launch.OWN_GROUP,
        )
    try:
        while not (found := _running(folder)):
            if engine.GIVING_UP in log.read_bytes():
                process.kill()
            if process.poll() is not None:
                engine.require_instructions(process.returncode)
                engine.require_engine()
                raise WorkshopError(
                    f"{file} could not be loaded. If it is damaged or incomplete, delete it and "
                    f"download it again. The server's log is {log}"
                )
            time.sleep(0.05)
    except BaseException:
        process.kill()
        raise
    return found
