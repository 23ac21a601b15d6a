"""Every change that the course makes inside a dependency, each with its reason.

tests/test_patches.py shows each problem in the unpatched library, so it fails when an upgrade
makes a patch wrong or needless.
"""

from collections.abc import Awaitable, Callable
from functools import cache, partialmethod, wraps
from typing import Any, TextIO


@cache
def keep_cells_interruptible() -> None:
    """ipykernel queues an interrupt without waking its loop, so an idle `await` never sees it."""
    import asyncio

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return

    def tick() -> None:
        loop.call_later(0.2, tick)

    tick()


def send_stdio_errors_to(log: TextIO) -> None:
    """By default a stdio server inherits `sys.stderr`, which in a kernel is not a real file.

    langchain-mcp-adapters has no way to pass `errlog`, so the default itself is changed.
    """
    from mcp.client.stdio import stdio_client

    stdio_client.__wrapped__.__defaults__ = (log,)  # type: ignore[attr-defined]


def stop_fastmcp_reading_env_file() -> None:
    """FastMCP reads `.env` as UTF-8 and crashes on UTF-16, though it takes no setting from it."""
    from mcp.server.fastmcp.server import Settings

    Settings.model_config["env_file"] = None


@cache
def wrap_fastmcp_tool_calls(wrapper: Callable[..., Awaitable[Any]]) -> None:
    """FastMCP has no middleware, and the servers are made by learners' own scripts.

    `wrapper` takes the tool manager, the original method, and then that method's arguments.
    """
    from mcp.server.fastmcp.tools import ToolManager

    ToolManager.call_tool = partialmethod(wrapper, ToolManager.call_tool)  # type: ignore[assignment, method-assign]


def langchain_integration(provider: str) -> tuple[type, Callable[..., Any]]:
    """A provider's chat model class, and the function of a class and options that builds it.

    `init_chat_model` gives only an instance, and the table that it reads is private.
    """
    from langchain.chat_models.base import _get_chat_model_creator

    creator: Any = _get_chat_model_creator(provider)
    return creator.keywords["cls"], creator.func


@cache
def openai_without_storage(base: Any) -> type:
    """The Responses API stores every request unless it is sent `store=false`.

    The integration's own `store` option would go to chat completions too, which store nothing by
    default, and where Azure's older versions and some compatible servers refuse it.

    Without storage, reasoning goes back to the server only if it came encrypted. OpenAI always
    sends it so. Azure may need to be asked, and then refuses models that do not reason, so we do
    not ask. A call's id refers to its reasoning, so where that is left out, the id must be too.
    """

    def _get_request_payload(self: Any, input_: Any, **options: Any) -> dict[str, Any]:
        payload: dict[str, Any] = base._get_request_payload(self, input_, **options)
        if "input" not in payload:
            return payload
        payload = base._get_request_payload(self, input_, **{"store": False, **options})
        follows_reasoning = False
        for item in payload["input"]:
            if item.get("type") == "function_call":
                if not follows_reasoning:
                    item.pop("id", None)
            elif item.get("role") != "assistant":
                follows_reasoning = item.get("type") == "reasoning"
        return payload

    methods = {"_get_request_payload": _get_request_payload, "__module__": base.__module__}
    return type(base.__name__, (base,), methods)


@cache
def deepseek_for_thinking_mode(base: Any) -> type:
    """DeepSeek thinks by default, and then refuses two things that its integration sends.

    It wants `reasoning_content` back on every message with tool calls, even when it is empty.
    It takes no forced `tool_choice`, which structured output needs, unless thinking is off.
    """

    class ChatDeepSeek(base):
        def _get_request_payload(self, input_: Any, **options: Any) -> dict[str, Any]:
            payload = super()._get_request_payload(input_, **options)
            messages = self._convert_input(input_).to_messages()
            for message, sent in zip(messages, payload["messages"], strict=True):
                reasoning = message.additional_kwargs.get("reasoning_content") or ""
                if reasoning or sent.get("tool_calls"):
                    sent["reasoning_content"] = reasoning
            if payload.get("tool_choice") not in (None, "auto", "none"):
                extra = payload.get("extra_body") or {}
                payload["extra_body"] = {"thinking": {"type": "disabled"}, **extra}
            return payload

    return ChatDeepSeek


@cache
def gemini_for_unsigned_calls(base: Any) -> type:
    """Gemini refuses a tool call that it did not write, unless a placeholder signs it.

    The integration adds that placeholder only if the model's name has a version in it, which an
    alias such as `gemini-flash-latest` does not. Its `store` option also does not reach
    generateContent, where `store=false` overrides a project's logging. Vertex has no such field.
    """
    from base64 import urlsafe_b64decode

    from langchain_google_genai.chat_models import _FUNCTION_CALL_THOUGHT_SIGNATURES_MAP_KEY as KEY

    # The SDK encodes these bytes again, so the placeholder itself is what is sent.
    placeholder = urlsafe_b64decode("skip_thought_signature_validator")

    def signed(message: Any) -> Any:
        calls = getattr(message, "tool_calls", None)
        if not calls or message.response_metadata.get("model_provider") == "google_genai":
            return message
        extra = {KEY: {calls[0]["id"]: placeholder}, **message.additional_kwargs}
        return message.model_copy(update={"additional_kwargs": extra})

    class ChatGoogleGenerativeAI(base):
        def _prepare_request(self, messages: list[Any], **options: Any) -> Any:
            if not self.client.vertexai:
                options.setdefault("store", False)
            return super()._prepare_request([signed(message) for message in messages], **options)

    return ChatGoogleGenerativeAI


def next_request_id(session: Any) -> int:
    """An MCP session does not tell its server of a cancelled request, or reveal a request's id."""
    return int(session._request_id)


@cache
def watch_http_requests(watch: Callable[[Any], None]) -> None:
    """Each provider's SDK keeps its HTTP client private, so no event hook can be added to it.

    `watch` is given every request that httpx or httpx2 is about to send from this process.
    """
    import httpx
    import httpx2

    def watched(send: Any) -> Any:
        @wraps(send)
        def send_watched(client: Any, request: Any, **options: Any) -> Any:
            watch(request)
            return send(client, request, **options)

        return send_watched

    clients: list[Any] = [httpx.Client, httpx.AsyncClient, httpx2.Client, httpx2.AsyncClient]
    for client in clients:
        client.send = watched(client.send)


def wrap_mcp_streams(session: Any, wrap: Callable[[Any], Any]) -> None:
    """An MCP session has no hook for its raw messages, and the adapters keep its streams private.

    Call this as soon as the session is entered, before its task that reads has had a turn.
    """
    session._read_stream = wrap(session._read_stream)
    session._write_stream = wrap(session._write_stream)
