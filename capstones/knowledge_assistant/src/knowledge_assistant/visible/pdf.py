"""What a PDF hides: layers that are switched off, and form fields that are not shown."""

import io
from typing import Any

import pypdf
from pypdf.constants import AnnotationFlag

from workshop import WorkshopError


def open_pdf(raw: bytes) -> pypdf.PdfReader:
    """No layer can be removed, so a PDF with a hidden one is refused."""
    reader = pypdf.PdfReader(io.BytesIO(raw))
    if reader.is_encrypted and not reader.decrypt(""):
        raise WorkshopError("it needs a password")
    if layers := reader.root_object.get("/OCProperties"):
        shown = layers.get_object()["/D"]
        if shown.get("/BaseState") == "/OFF" or ("/OFF" in shown and shown["/OFF"]):
            raise WorkshopError("it has hidden layers; print it to a new PDF, which has none")
    return reader


def hidden_fields(reader: pypdf.PdfReader) -> list[Any]:
    marks = (mark.get_object() for page in reader.pages for mark in page.annotations or [])
    return [m for m in marks if m.get("/F", 0) & (AnnotationFlag.HIDDEN | AnnotationFlag.NO_VIEW)]


def hides_something(raw: bytes) -> bool:
    return bool(hidden_fields(open_pdf(raw)))
