"""Downloading a model from the Hugging Face hub.

The hub's own client starts again after an interruption, which is too much to ask of a class that
shares one network. This one resumes.
"""

import hashlib
import re
import shutil
import ssl
import sys
from pathlib import Path

import httpx
import truststore
from filelock import FileLock
from tqdm import tqdm

from workshop.errors import WorkshopError, describe
from workshop.models.local.files import HubFile, gigabytes, require_memory
from workshop.notices import notice
from workshop.settings import Settings

HUB = "https://huggingface.co"


def download(source: HubFile, target: Path, settings: Settings) -> None:
    hub = (settings.get("HF_ENDPOINT") or HUB).rstrip("/")
    url = f"{hub}/{source.repository}/resolve/{source.revision}/{source.name}"
    another_way = f"Get {url} another way, and set WORKSHOP_MODEL=local:FILE.gguf"
    if settings.is_on("HF_HUB_OFFLINE"):
        raise WorkshopError(
            f"The model is not downloaded, and HF_HUB_OFFLINE is set. {another_way}"
        )
    partial = target.with_suffix(".partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.exists():  # another process has just fetched it
            return
        try:
            with _client(settings) as client:
                size, checksum = _describe(client, url)
                if source.sha256 not in ("", checksum):
                    raise WorkshopError(f"{hub} has another file under that name. {another_way}")
                require_memory(settings, size)
                notice(
                    f"The local model is downloaded once: {gigabytes(size)}, into {target.parent}"
                )
                partial.touch()
                if partial.stat().st_size < size:
                    _require_space(partial, size)
                    _fetch_the_rest(client, url, partial, size)
        except httpx.HTTPStatusError as error:
            raise WorkshopError(
                f"The model hub refused the download ({error.response.status_code}). Check the "
                f"model's name and, if it is private or gated, HF_TOKEN. Or: {another_way}"
            ) from None
        except httpx.RequestError as error:
            raise WorkshopError(
                f"The model could not be downloaded. {describe(error).rstrip('.')}. Check your "
                "network and try again: the download goes on from where it stopped."
            ) from None
        with partial.open("rb") as file:
            sound = hashlib.file_digest(file, "sha256").hexdigest() == checksum
        if not sound:
            partial.unlink()
            raise WorkshopError("The downloaded model was damaged, and was deleted. Try again.")
        partial.replace(target)


def _client(settings: Settings) -> httpx.Client:
    headers = {"Accept-Encoding": "identity"}
    if token := settings.get("HF_TOKEN"):  # httpx drops it at a redirect to another host
        headers["Authorization"] = f"Bearer {token}"
    # The system's certificates include that of a company's proxy.
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if own := settings.get("SSL_CERT_FILE"):
        trusted.load_verify_locations(own)
    return httpx.Client(timeout=30, headers=headers, verify=trusted)


def _describe(client: httpx.Client, url: str) -> tuple[int, str]:
    """A large file's size and SHA-256, which the hub gives as it redirects to its storage."""
    reply = client.head(url)
    for _ in range(5):  # a renamed repository, or a mirror, redirects before that
        if reply.next_request and "x-linked-etag" not in reply.headers:
            reply = client.send(reply.next_request)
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
