"""Where the assistant's files are."""

from pathlib import Path

from workshop import home

SAMPLE = Path(__file__).resolve().with_name("sample")


def data_folder() -> Path:
    return home("knowledge_assistant")
