"""Where the sample data and the user's data are."""

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from workshop import home
from workshop.settings import read_settings

PACKAGE = Path(__file__).parent
SAMPLE_TABLE = PACKAGE / "sample" / "invented_sales.csv"
SAMPLE_ARTICLES = PACKAGE / "sample" / "invented_articles.csv"


def folder(*names: str) -> Path:
    return home("local_analyst", *names)


def neo4j_address() -> str | None:
    """The Neo4j server's address, or None if the graph is a local Ladybug file."""
    return read_settings().get("NEO4J_URI")


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def keep(path: Path, content: bytes) -> Path:
    """Write a file atomically, so that a reader never gets a part of it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    os.replace(draft.name, path)
    return path


def keep_figure(png: bytes) -> str:
    """Save a chart for as long as the conversation, and give its file's name."""
    return keep(folder("figures") / f"{fingerprint(png)}.png", png).name


def keep_upload(file: Path, options: Mapping[str, str] | None = None) -> Path:
    """A copy under the same name, so that the conversation outlives the original."""
    content = file.read_bytes()
    chosen = json.dumps({"format": 1, **options}).encode() if options else b""
    copy = folder("uploads", fingerprint(content + chosen)) / file.name
    if chosen:
        keep(options_file(copy), chosen)
    return keep(copy, content)


def find_upload(saved: str) -> Path:
    """Where a conversation's upload is now. The home folder may have moved since it was saved."""
    return folder("uploads").joinpath(*Path(saved).parts[-2:])


def options_file(upload: Path) -> Path:
    return upload.with_name(f"{upload.name}.options.json")
