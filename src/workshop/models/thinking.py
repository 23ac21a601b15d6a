"""Thinking that a server leaves in the reply's text, between tags such as `<think>`.

It moves to `additional_kwargs["reasoning_content"]`, where LangChain's integrations keep theirs.
"""

import re

from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk

from workshop.models.providers import ModelConfig

_TAGS = ("think", "thinking", "thought")
_TAG = "|".join(_TAGS)
_TAGGED = re.compile(rf"\s*<(?P<tag>{_TAG})>(?P<thinking>.*?)(?:</(?P=tag)>\s*|\Z)", re.S)
# Some chat templates write the opening tag themselves, so the reply has only the closing one.
# After a backtick, the tag is being quoted.
_CLOSED_ONLY = re.compile(rf"(?P<thinking>(?:(?!<(?:{_TAG})>).)*?)(?<!`)</(?:{_TAG})>\s*", re.S)

_SEPARATED_BY_THE_SERVER = {"anthropic", "google_genai", "deepseek", "local"}
_replied_without_thinking: set[ModelConfig] = set()


def may_start_mid_thought(model: ModelConfig) -> bool:
    """Whether the start of this model's stream could turn out to be thinking.

    A template that opens the tag does so in every reply, so one reply without it rules that out.
    """
    return model.provider not in _SEPARATED_BY_THE_SERVER and model not in _replied_without_thinking


def learn_from(reply: BaseMessage, model: ModelConfig) -> None:
    """Takes a whole reply, after its thinking has been separated."""
    if "reasoning_content" in reply.additional_kwargs:
        _replied_without_thinking.discard(model)
    elif reply.text:
        _replied_without_thinking.add(model)


def separate_thinking(generation: ChatGeneration) -> None:
    message = generation.message
    if not isinstance(text := message.content, str):
        return
    if found := _TAGGED.match(text) or _CLOSED_ONLY.match(text):
        text = text[found.end() :]
        message.additional_kwargs.setdefault("reasoning_content", found["thinking"].strip())
    # A server that removes the thinking itself often leaves the blank lines that followed it.
    message.content = generation.text = text.lstrip("\n")


class ThinkingFilter:
    """The same for a stream: text is held back for as long as it could be thinking."""

    def __init__(self, may_start_mid_thought: bool) -> None:
        self._wait_for_closing_tag = may_start_mid_thought
        self._held = ""
        self._answering = False

    def feed(self, chunk: ChatGenerationChunk) -> ChatGenerationChunk:
        if self._answering or not isinstance(chunk.message.content, str):
            return chunk
        if chunk.message.additional_kwargs.get("reasoning_content"):
            self._wait_for_closing_tag = False
        self._held += chunk.message.content
        chunk.message.content = chunk.text = ""
        if self._answer_has_begun():
            self._release(chunk)
        return chunk

    def flush(self) -> list[ChatGenerationChunk]:
        """Whatever is still held when the stream ends."""
        if self._answering or not self._held:
            return []
        self._release(last := ChatGenerationChunk(message=AIMessageChunk(content="")))
        return [last]

    def _answer_has_begun(self) -> bool:
        if thinking := _TAGGED.match(self._held) or _CLOSED_ONLY.match(self._held):
            return thinking.end() < len(self._held)
        may_open = any(f"<{tag}>".startswith(self._held.lstrip()) for tag in _TAGS)
        return not (may_open or self._wait_for_closing_tag)

    def _release(self, chunk: ChatGenerationChunk) -> None:
        chunk.message.content = chunk.text = self._held
        separate_thinking(chunk)
        self._answering = True
