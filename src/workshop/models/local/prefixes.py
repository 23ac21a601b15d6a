"""Keeping, between runs, what the model has computed for each system prompt and its tools.

Reading those is much of an agent's time on a processor. Messages are never kept. A file is named
KEY.CHECKSUM, because llama.cpp would load a damaged one and then write nonsense.
"""

import hashlib
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

FOLDER = "prefixes"
MAX_BYTES = 250_000_000
"""Less than the server's prompt cache, which takes them all when it starts."""

_MARK = "<the user's message>"


def client(url: str, key: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {key}"}
    # The server speaks plain HTTP, so no time is spent on loading certificates.
    return httpx.Client(base_url=url, headers=headers, timeout=900, trust_env=False, verify=False)


def keep(request: dict[str, Any], folder: Path, server: httpx.Client) -> None:
    """Before a new prefix's first request, have the server read just that much, and save it.

    The request then goes on from there, so nothing is read twice.
    """
    system = [message for message in request["messages"][:1] if message["role"] == "system"]
    start: dict[str, Any] = {"messages": [*system, {"role": "user", "content": _MARK}]}
    start |= {"tools": request["tools"]} if request.get("tools") else {}
    if not (system or "tools" in start):
        return
    with suppress(OSError, httpx.HTTPError, KeyError, ValueError):  # it only saves time
        prefix = _post(server, "/apply-template", start)["prompt"].partition(_MARK)[0]
        key = hashlib.sha256(prefix.encode()).hexdigest()[:24]
        if known := next(folder.glob(f"{key}.*"), None):
            return known.touch()
        # An empty file stands for a prefix that is not worth trying again in this run.
        (draft := folder / f"{key}.new").touch(exist_ok=False)
        read = _post(server, "/completion", {"prompt": prefix, "n_predict": 0})["tokens_evaluated"]
        saved = _post(server, "/slots/0?action=save", {"filename": draft.name})["n_saved"]
        if saved == read:
            draft.rename(draft.with_suffix(_checksum(draft)))
        else:  # another process's request came in between
            draft.write_bytes(b"")
        for old in _beyond_the_limit(folder):
            old.write_bytes(b"")


def prepare_folder(folder: Path, made_by: str) -> None:
    """Leave only whole files, within the limit. `made_by` names the model and the engine."""
    label = folder.with_suffix(".txt")
    if not label.exists() or label.read_bytes() != made_by.encode():
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    label.write_bytes(made_by.encode())
    for path in list(folder.iterdir()):
        if path.suffix != _checksum(path) or not path.stat().st_size:
            path.unlink()
    for path in _beyond_the_limit(folder):
        path.unlink()


def restore_all(folder: Path, server: httpx.Client) -> None:
    for path in folder.iterdir():
        with suppress(httpx.HTTPError):
            _post(server, "/slots/0?action=restore", {"filename": path.name})
            # An unrelated prompt makes the server move its slot into the prompt cache.
            _post(server, "/completion", {"prompt": ".", "n_predict": 0})


def _post(server: httpx.Client, path: str, body: dict[str, Any]) -> Any:
    return server.post(path, json=body).raise_for_status().json()


def _checksum(path: Path) -> str:
    return f".{zlib.crc32(path.read_bytes()):08x}"


def _beyond_the_limit(folder: Path) -> list[Path]:
    """The files that were used longest ago."""
    total, beyond = 0, []
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if (size := path.stat().st_size) and (total := total + size) > MAX_BYTES:
            beyond.append(path)
    return beyond
