"""Downloading the default model from the Hugging Face hub.

The hub's own client starts again after an interruption, which is too much to ask of a class that
shares one network. This one resumes.
"""

import hashlib
import re
import shutil
import sys
from pathlib import Path

import httpx
from filelock import FileLock
from tqdm import tqdm

from workshop.errors import WorkshopError
from workshop.models.local.files import FILE_BYTES, FILE_NAME, REPOSITORY, gigabytes
from workshop.notices import notice

HUB = "https://huggingface.co"


def download(target: Path, hub: str = HUB) -> None:
    url = f"{hub.rstrip('/')}/{REPOSITORY}/resolve/main/{FILE_NAME}"
    partial = target.with_suffix(".partial")
    notice(f"The local model is downloaded once: {gigabytes(FILE_BYTES)}, into {target.parent}")
    with FileLock(target.with_suffix(".lock")):
        if target.exists():  # another process has just fetched it
            return
        try:
            with httpx.Client(timeout=30, headers={"Accept-Encoding": "identity"}) as client:
                size, checksum = _describe(client, url)
                partial.touch()
                if partial.stat().st_size < size:
                    _require_space(partial, size)
                    _fetch_the_rest(client, url, partial, size)
        except httpx.HTTPStatusError as error:
            raise WorkshopError(
                f"The model hub refused the download ({error.response.status_code}). Get {url} "
                "another way, and set WORKSHOP_MODEL=local:FILE.gguf"
            ) from None
        except httpx.RequestError:
            raise WorkshopError(
                "The model could not be downloaded. Check your network and try again: the download "
                "goes on from where it stopped."
            ) from None
        with partial.open("rb") as file:
            sound = hashlib.file_digest(file, "sha256").hexdigest() == checksum
        if not sound:
            partial.unlink()
            raise WorkshopError("The downloaded model was damaged, and was deleted. Try again.")
        partial.replace(target)


def _describe(client: httpx.Client, url: str) -> tuple[int, str]:
    """A large file's size and SHA-256, which the hub gives as it redirects to its storage."""
    reply = client.head(url)
    if reply.is_error:
        reply.raise_for_status()
    # A mirror of the hub may serve the file itself, with the ordinary headers.
    size = reply.headers.get("x-linked-size") or reply.headers.get("content-length")
    etag = reply.headers.get("x-linked-etag") or reply.headers.get("etag", "")
    if not (size and (checksum := re.search(r"\b[\da-f]{64}\b", etag))):
        raise WorkshopError(
            "Something other than the model hub answered. Does this network want you to sign in?"
        )
    return int(size), checksum[0]


def _require_space(partial: Path, size: int) -> None:
    needed, free = size - partial.stat().st_size, shutil.disk_usage(partial).free
    if free < needed:
        raise WorkshopError(
            f"The model needs {gigabytes(needed)} in {partial.parent}, and {gigabytes(free)} is "
            "free. Make room, or set WORKSHOP_CACHE to a folder on another disk."
        )


def _fetch_the_rest(client: httpx.Client, url: str, partial: Path, size: int) -> None:
    have = partial.stat().st_size
    wanted = {"Range": f"bytes={have}-"}
    with client.stream("GET", url, headers=wanted, follow_redirects=True) as reply:
        resumed = reply.raise_for_status().status_code == 206  # some proxies send the whole file
        bar = tqdm(total=size, initial=have * resumed, unit="B", unit_scale=True, file=sys.stderr)
        with bar, partial.open("ab" if resumed else "wb") as file:
            for chunk in reply.iter_bytes():
                bar.update(file.write(chunk))
