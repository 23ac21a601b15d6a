"""Thinking that a server leaves in the reply's text, between tags such as `<think>`.

It moves to `additional_kwargs["reasoning_content"]`, where LangChain's integrations keep theirs.
"""

import re

from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk

_TAGS = ("think", "thinking", "thought")
_TAGGED = re.compile(rf"\s*<({'|'.join(_TAGS)})>(.*?)(?:</\1>\s*|\Z)", re.S)
# Some chat templates write the opening tag themselves, so the reply has only the closing one.
_CLOSED_ONLY = re.compile(r"()((?:(?!<think>).)*?)^</think>\n\s*", re.S | re.M)


def separate_thinking(generation: ChatGeneration) -> None:
    message = generation.message
    if not isinstance(text := message.content, str):
        return
    if found := _TAGGED.match(text) or _CLOSED_ONLY.match(text):
        text = text[found.end() :]
        message.additional_kwargs.setdefault("reasoning_content", found[2].strip())
    # A server that removes the thinking itself often leaves the blank lines that followed it.
    message.content = generation.text = text.lstrip("\n")


class ThinkingFilter:
    """The same for a stream: text is held back for as long as it could be tagged thinking."""

    def __init__(self) -> None:
        self._held = ""
        self._answering = False

    def feed(self, chunk: ChatGenerationChunk) -> ChatGenerationChunk:
        if self._answering or not isinstance(chunk.message.content, str):
            return chunk
        self._held += chunk.message.content
        found = _TAGGED.match(self._held)
        may_open = any(f"<{tag}>".startswith(self._held.lstrip()) for tag in _TAGS)
        chunk.message.content = chunk.text = ""
        if not may_open and not (found and found.end() == len(self._held)):
            self._release(chunk)
        return chunk

    def flush(self) -> list[ChatGenerationChunk]:
        """Whatever is still held when the stream ends."""
        if self._answering or not self._held:
            return []
        self._release(last := ChatGenerationChunk(message=AIMessageChunk(content="")))
        return [last]

    def _release(self, chunk: ChatGenerationChunk) -> None:
        chunk.message.content = chunk.text = self._held
        separate_thinking(chunk)
        self._answering = True
