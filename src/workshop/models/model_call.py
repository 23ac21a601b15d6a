"""One request to a model, from its first attempt to its reply."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    ToolMessage,
    convert_to_openai_messages,
    merge_content,
)
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk

from workshop.models import failures, recording, thinking
from workshop.models.failures import MalformedToolCall, ModelCallError
from workshop.models.inspection import Inspection
from workshop.models.local.files import LOCAL
from workshop.models.message_text import signature, text_of
from workshop.models.providers import ModelConfig
from workshop.models.reply_checks import (
    TOKEN_LIMIT,
    finish_reason,
    prints_a_call,
    reply_error,
)
from workshop.models.request import BadRequest, validate
from workshop.notices import notice, tip
from workshop.settings import RECORDED, REPLAY
from workshop.tracing import attributes, spans

MAX_WAIT_SECONDS = 120
TRUNCATED = " [truncated at the token limit]"

_LIMIT_OPTIONS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


@dataclass(frozen=True)
class Backend:
    """What answers a call: a real model or, with no `config`, a function in this process."""

    label: str
    config: ModelConfig | None = None
    record_to: Path | None = None

    @property
    def is_replay(self) -> bool:
        return self.label in (RECORDED, REPLAY)


class ModelCall:
    def __init__(
        self, backend: Backend, messages: list[BaseMessage], options: dict[str, Any]
    ) -> None:
        self.backend = backend
        self.messages = [_with_plain_result(message) for message in messages]
        self.schemas = options.get("tools") or []
        self.tools = _tool_names(self.schemas)
        self._limited_by_caller = any(map(options.get, _LIMIT_OPTIONS))
        self._streamed: ChatGenerationChunk | None = None
        unsure = bool(backend.config and thinking.may_start_mid_thought(backend.config))
        self._thinking = thinking.ThinkingFilter(unsure)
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
        self._inspection: Inspection | None = None
        if spans.is_collected(self.span):
            is_local = bool(backend.config and backend.config.provider == LOCAL)
            self._inspection = Inspection(self.span, self.messages, options, is_local)

    @property
    def extra_options(self) -> dict[str, Any]:
        """What to ask for as well, if the reply is not streamed."""
        return self._inspection.extra_options if self._inspection else {}

    def retry_delay(self, error: Exception) -> float:
        """How long to wait before the next attempt. Raises the explanation if there is none."""
        if self.backend.config is None:
            if getattr(error, "status_code", None) != 400:
                raise error
            raise ModelCallError(failures.server_message(error), "") from None
        failure = failures.explain(error, self.backend.config)
        self._failures += 1
        # Jitter, so that a class on one key does not come back all at once.
        backoff = 2 ** (self._failures - 1) * random.uniform(1, 1.5)
        wait = backoff if failure.wait is None else failure.wait
        self._waited += wait
        # Once part of a stream has been passed on, a second attempt would repeat it.
        if self._streamed or self._failures > failure.retries or self._waited > MAX_WAIT_SECONDS:
            raise failure from None
        again = "Trying again" + (f" in {wait:.0f} s." if wait else ".")
        notice(f"{failure.what} {again}", for_callers=f"The model call failed. {again}")
        return wait

    def receive(self, chunk: ChatGenerationChunk) -> ChatGenerationChunk:
        """Take one chunk of a streamed reply, and give what to pass on."""
        if self._inspection:
            self._inspection.stop_waiting()
        chunk = self._thinking.feed(chunk) if self.backend.config else chunk
        self._streamed = self._streamed + chunk if self._streamed else chunk
        return chunk

    def end_stream(self) -> list[ChatGenerationChunk]:
        """Accept the streamed reply as a whole, and give the chunks that must still be sent."""
        if self._streamed is None:
            if config := self.backend.config:
                raise failures.empty_stream(config)
            raise ModelCallError("The stream was empty.", "")
        last = self._thinking.flush()
        whole = sum(last, self._streamed)
        if marker := self._check(whole, streamed=True):
            last.append(ChatGenerationChunk(message=AIMessageChunk(content=marker)))
            whole += last[-1]
        self._record(whole.message)
        return last

    def accept(self, generation: ChatGeneration) -> None:
        """Check, record and trace a reply that came in one piece. Raises if it cannot be used."""
        if self._inspection:
            self._inspection.take_odds(generation.generation_info)
        if self.backend.config:
            thinking.separate_thinking(generation)
        if marker := self._check(generation, streamed=False):
            generation.message.content = merge_content(generation.message.content, marker)
        self._record(generation.message)

    def _check(self, generation: Any, streamed: bool) -> Any:
        """Raise if the reply cannot be used. If it is truncated, give the content that says so."""
        reply: AIMessage = generation.message
        if not (config := self.backend.config):
            if self.backend.is_replay and prints_a_call(reply, self.tools):
                raise MalformedToolCall("The recorded model printed its tool call as text.", "")
            return None
        reason = finish_reason({**reply.response_metadata, **(generation.generation_info or {})})
        if not reason and (streamed or config.provider == "ollama"):  # Ollama always streams
            raise failures.incomplete_reply(config)
        if error := reply_error(reply, reason, self.tools, config):
            if prints_a_call(reply, self.tools):  # an app may recover, and so must its replay
                self._add_to_recording(reply)
            raise error
        if self.tools and not reply.tool_calls and self.messages[-1].type == "human":
            no_tools = "replied without using any of its tools."
            advice = "If the request needed one, run `workshop doctor` to test the model."
            tip(f"{config} {no_tools} {advice}", for_callers=f"The model {no_tools}")
        if reason not in TOKEN_LIMIT:
            thinking.learn_from(reply, config)
            return None
        if self._limited_by_caller:
            return None
        notice(str(failures.token_limit(config)), for_callers="The model reached its token limit.")
        # In the text too, so that an agent further up does not take it for a whole answer.
        return (
            TRUNCATED if isinstance(reply.content, str) else [{"type": "text", "text": TRUNCATED}]
        )

    def _add_to_recording(self, reply: AIMessage) -> None:
        if (config := self.backend.config) and self.backend.record_to:
            recording.record(
                self.backend.record_to, config, self.messages, self.tools, reply, self.schemas
            )

    def _record(self, reply: Any) -> None:
        self._add_to_recording(reply)
        if self._inspection:
            self._inspection.take_reply(reply)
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
