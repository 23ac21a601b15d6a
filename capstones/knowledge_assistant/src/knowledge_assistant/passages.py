"""The passage: the unit that is stored, found, shown to the model and cited."""

from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["document", "slack", "issue", "web"]

CHUNK_SIZE, CHUNK_OVERLAP = 500, 100
"""In characters. The embedding model reads only about the first 1,000 of a passage."""


@dataclass(frozen=True)
class Passage:
    kind: Kind
    path: str
    """A file or a web address, for the user to open."""
    title: str
    text: str

    @property
    def searchable(self) -> str:
        """A passage often leaves its subject to the heading, so the two are searched together."""
        return f"{self.title}\n{self.text}"


def chunked(
    sections: list[Passage], size: int = CHUNK_SIZE, overlap: int = CHUNK_OVERLAP
) -> list[Passage]:
    """Cut long sections at paragraphs, else at lines, sentences or words."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        ["\n\n", "\n", ". ", " ", ""], "end", chunk_size=size, chunk_overlap=overlap
    )
    return [
        replace(section, text=piece)
        for section in sections
        for piece in splitter.split_text(section.text)
    ]
