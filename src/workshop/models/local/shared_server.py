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
from workshop.models.local import files, users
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
    if not files.is_local(settings):
        return None
    files.require_extra()
    file = files.model_file(settings)
    if not file.exists() and not files.own_file(settings):
        if started_as_server():  # its progress bar would go to a log that nobody is reading
            raise WorkshopError("The local model is not downloaded yet. Run: workshop doctor")
        from workshop.models.local.download import HUB, download

        files.require_memory(files.FILE_BYTES)
        download(file, settings.get("HF_ENDPOINT") or HUB)
    return address(settings)


def address(settings: Settings) -> Address:
    file = files.model_file(settings)
    folder = files.cache_folder(settings) / f"server-{hashlib.sha1(bytes(file)).hexdigest()[:12]}"
    folder.mkdir(mode=0o700, exist_ok=True)
    users.add_this_process(folder)
    with FileLock(folder / "start.lock"):
        return _running(folder) or _start(file, folder, files.threads(settings))


def _running(folder: Path) -> Address | None:
    try:
        found = Address(**json.loads((folder / "address.json").read_text()))
    except FileNotFoundError:
        return None
    return found if users.is_alive(found.pid, found.started) else None


def _start(file: Path, folder: Path, threads: int) -> Address:
    files.require_gguf(file)
    files.require_memory(file.stat().st_size)
    command = [sys.executable, "-P", "-m", "workshop.models.local.server"]
    with (log := folder / "server.log").open("wb") as output:
        process = subprocess.Popen(
            [*command, file, folder, str(threads)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=launch.environment(),
            **launch.OWN_GROUP,
        )
    try:
        while not (found := _running(folder)):
            if process.poll() is not None:
                raise WorkshopError(
                    f"{file} could not be loaded. If it is damaged or incomplete, delete it and "
                    f"download it again. The server's log is {log}"
                )
            time.sleep(0.05)
    except BaseException:
        process.kill()
        raise
    return found
