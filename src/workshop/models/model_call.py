"""One request to a model, from its first attempt to its reply."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    ToolMessage,
    convert_to_openai_messages,
)

from workshop.models import recording
from workshop.models.failures import (
    ModelCallError,
    explain,
    incomplete_reply,
    reply_error,
    server_message,
)
from workshop.models.message_text import signature, text_of
from workshop.models.providers import ModelConfig
from workshop.models.request import BadRequest, validate
from workshop.notices import notice, tip
from workshop.tracing import attributes, spans

MAX_WAIT_SECONDS = 120

_FINISH_SIGNALS = ("finish_reason", "stop_reason", "done_reason", "status")


@dataclass(frozen=True)
class Backend:
    """What answers a call: a real model or, with no `config`, a function in this process."""

    label: str
    config: ModelConfig | None = None
    record_to: Path | None = None


class ModelCall:
    def __init__(
        self, backend: Backend, messages: list[BaseMessage], options: dict[str, Any]
    ) -> None:
        self.backend = backend
        self.messages = [_with_plain_result(message) for message in messages]
        self.tools = _tool_names(options.get("tools") or [])
        self._failures = 0
        self._waited = 0.0
        if backend.config:
            try:  # some servers would accept a broken history and answer nonsense
                validate({"messages": convert_to_openai_messages(self.messages)})
            except BadRequest as error:
                raise ModelCallError(str(error), "") from None
        self.span = spans.begin(backend.label, "model")
        if self.span.is_recording():
            self.span.set_attribute(attributes.INPUT, spans.as_text(_latest(self.messages)))

    def retry_delay(self, error: Exception, can_retry: bool = True) -> float:
        """How long to wait before the next attempt. Raises the explanation if there is none."""
        if self.backend.config is None:
            if getattr(error, "status_code", None) != 400:
                raise error
            raise ModelCallError(server_message(error), "") from None
        failure = explain(error, self.backend.config)
        self._failures += 1
        # Jitter, so that a class on one key does not come back all at once.
        backoff = 2 ** (self._failures - 1) * random.uniform(1, 1.5)
        wait = backoff if failure.wait is None else failure.wait
        self._waited += wait
        if not can_retry or self._failures > failure.retries or self._waited > MAX_WAIT_SECONDS:
            raise failure from None
        notice(f"{failure.what} Trying again" + (f" in {wait:.0f} s." if wait else "."))
        return wait

    def accept(self, generation: Any, streamed: bool) -> None:
        """Check, record and trace a reply. Raises if it cannot be used."""
        config = self.backend.config
        if generation is None:
            raise (
                incomplete_reply(config) if config else ModelCallError("The stream was empty.", "")
            )
        reply: AIMessage = generation.message
        if config:
            details = {**reply.response_metadata, **(generation.generation_info or {})}
            streamed = streamed or config.provider == "ollama"  # which streams in any case
            if streamed and not any(details.get(signal) for signal in _FINISH_SIGNALS):
                raise incomplete_reply(config)
            if fault := reply_error(reply, self.tools, config):
                raise fault
            if self.backend.record_to:
                recording.record(self.backend.record_to, config, self.messages, self.tools, reply)
            if self.tools and not reply.tool_calls and self.messages[-1].type == "human":
                tip(
                    f"{config} answered without using any of its tools, so nothing checked that "
                    "answer. If this keeps happening, run `workshop doctor`."
                )
        if self.span.is_recording():
            calls = [f"calls {signature(call['name'], call['args'])}" for call in reply.tool_calls]
            spans.set_output(self.span, "\n".join([str(reply.text), *calls]).strip())
            usage: Any = reply.usage_metadata or {}
            self.span.set_attribute(attributes.TOKENS_IN, usage.get("input_tokens", 0))
            self.span.set_attribute(attributes.TOKENS_OUT, usage.get("output_tokens", 0))


def _with_plain_result(message: BaseMessage) -> BaseMessage:
    """MCP results are lists of blocks, and some servers take a tool's result only as a string."""
    if not isinstance(message, ToolMessage) or isinstance(message.content, str):
        return message
    if any(isinstance(block, dict) and block.get("type") != "text" for block in message.content):
        return message
    return message.model_copy(update={"content": text_of(message)})


def _tool_names(tools: list[Any]) -> list[str]:
    """Names from a list of tools in any provider's form."""
    names = []
    for tool in (tool if isinstance(tool, dict) else dict(tool) for tool in tools):
        names += _tool_names(tool.get("function_declarations") or [])
        names += filter(None, [tool.get("function", tool).get("name")])
    return names


def _latest(messages: list[BaseMessage]) -> str:
    """What is new since the model last spoke."""
    spoke = max((i for i, message in enumerate(messages) if message.type == "ai"), default=-1)
    return "\n".join(f"{message.type}: {text_of(message)}" for message in messages[spoke + 1 :])
