"""Where the sample data and the user's data are."""

import hashlib
import os
import tempfile
from pathlib import Path

from workshop import home

PACKAGE = Path(__file__).parent
SAMPLE_TABLE = PACKAGE / "sample" / "invented_sales.csv"
SAMPLE_ARTICLES = PACKAGE / "sample" / "invented_articles.csv"


def folder(*names: str) -> Path:
    return home("local_analyst", *names)


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def keep(path: Path, content: bytes) -> Path:
    """Write a file so that nobody sees half of it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    os.replace(draft.name, path)
    return path


def keep_figure(png: bytes) -> str:
    """Save a chart for as long as the conversation, and give its file's name."""
    return keep(folder("figures") / f"{fingerprint(png)}.png", png).name


def keep_upload(file: Path) -> Path:
    """A copy under the same name, so that the conversation outlives the original."""
    content = file.read_bytes()
    return keep(folder("uploads", fingerprint(content)) / file.name, content)
