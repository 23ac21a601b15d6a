"""A copy of a file without its hidden content. The index reads it, and the page hands it out."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

import pypdf

from knowledge_assistant.visible.html import visible_html
from knowledge_assistant.visible.office import prune_package, slides_hidden_in, text_hidden_in
from knowledge_assistant.visible.workbook import visible_workbook
from workshop import WorkshopError

MAX_UNPACKED_BYTES = 200_000_000


def visible_copy(path: Path) -> bytes:
    """The file's own bytes if it hides nothing. The file itself is never changed."""
    return _visible(path.name, path.read_bytes())


def can_hide(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS


def require_small_when_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise WorkshopError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")


def _visible(name: str, raw: bytes) -> bytes:
    if not can_hide(Path(name)):
        return raw
    if raw.startswith(b"PK"):
        require_small_when_unpacked(zipfile.ZipFile(io.BytesIO(raw)))
    return _FORMATS[Path(name).suffix.lower()](raw)


def _pdf(raw: bytes) -> bytes:
    """pypdf reads every layer and cannot remove one, so a PDF with a hidden layer is refused."""
    reader = pypdf.PdfReader(io.BytesIO(raw))
    if reader.is_encrypted and not reader.decrypt(""):
        raise WorkshopError("it needs a password")
    if layers := reader.root_object.get("/OCProperties"):
        shown = layers.get_object()["/D"]
        if shown.get("/BaseState") == "/OFF" or ("/OFF" in shown and shown["/OFF"]):
            raise WorkshopError("it has hidden layers; print it to a new PDF, which has none")
    return raw


_FORMATS: dict[str, Callable[[bytes], bytes]] = {
    ".html": visible_html,
    ".htm": visible_html,
    ".pdf": _pdf,
    ".docx": lambda raw: prune_package(raw, text_hidden_in, _visible),
    ".pptx": lambda raw: prune_package(raw, slides_hidden_in, _visible),
    ".xlsx": visible_workbook,
}
