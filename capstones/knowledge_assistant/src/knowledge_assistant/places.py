"""Where the assistant's files are."""

from pathlib import Path

from workshop import home

SAMPLE = Path(__file__).resolve().with_name("sample")


def data_folder() -> Path:
    folder = home() / "knowledge_assistant"
    folder.mkdir(exist_ok=True)
    return folder
