"""What the step view keeps of a model call: the exact request, and a local model's inner view."""

import json
import math
from contextvars import ContextVar
from typing import Any

import httpx2
from langchain_core.messages import AIMessage, BaseMessage
from opentelemetry.trace import Span

from support_desk.step_view.messages import prompt_of, reply_of
from workshop import patches
from workshop.models.local import shared_server
from workshop.settings import read_settings
from workshop.tracing import spans, wire

ALTERNATIVES = 5

_awaited: ContextVar["Inspection | None"] = ContextVar("awaited_request", default=None)


class Inspection:
    """Made only while a trace keeps details. It takes the request that this task sends next."""

    def __init__(
        self, span: Span, messages: list[BaseMessage], options: dict[str, Any], is_local: bool
    ) -> None:
        self.span, self.messages, self.options, self.is_local = span, messages, options, is_local
        self.request: dict[str, Any] | None = None
        wants_odds = is_local and "logprobs" not in options
        self.extra_options = {"logprobs": True, "top_logprobs": ALTERNATIVES} if wants_odds else {}
        """For a reply that comes in one piece. llama.cpp cannot stream these beside tools."""
        patches.watch_http_requests(_offer)
        _awaited.set(self)

    def take_request(self, body: dict[str, Any], is_chat_completion: bool) -> None:
        self.request = body
        keys = ("messages", "tools", "response_format")
        own = {key: body[key] for key in keys if body.get(key)} if is_chat_completion else None
        self._note_prompt(own or prompt_of(self.messages, self.options), request=body)

    def _note_prompt(self, prompt: dict[str, Any], **more: Any) -> None:
        wire.introduce_providers(self.span, prompt.get("tools", []))
        spans.note(self.span, prompt=prompt, **more)

    def stop_waiting(self) -> None:
        """The reply has begun, so any later request is somebody else's."""
        _awaited.set(None)

    def take_odds(self, generation_info: dict[str, Any] | None) -> None:
        """Removes them from the reply, where they would swell every checkpoint."""
        if self.extra_options and (found := (generation_info or {}).pop("logprobs", None)):
            spans.note(self.span, odds=[_odds(token) for token in found.get("content") or []])

    def take_reply(self, reply: AIMessage) -> None:
        self.stop_waiting()
        if self.request is None:  # the provider's SDK does not use httpx
            self._note_prompt(prompt_of(self.messages, self.options))
        spans.note(self.span, reply=reply_of(reply))
        if self.is_local and self.request and (text := _after_template(self.request)):
            spans.note(self.span, template=text.splitlines(keepends=True))


def _offer(request: Any) -> None:
    inspection = _awaited.get()
    if inspection and inspection.span.is_recording() and request.method == "POST":
        try:
            body = json.loads(request.content)
        except (ValueError, RuntimeError):  # a form or an upload, such as a sign-in
            return
        if isinstance(body, dict) and body.keys() & {"messages", "input", "contents"}:
            inspection.take_request(body, request.url.path.endswith("/chat/completions"))


def _odds(token: dict[str, Any]) -> list[Any]:
    others = token["top_logprobs"]
    return [token["token"], [[o["token"], round(math.exp(o["logprob"]), 4)] for o in others]]


def _after_template(request: dict[str, Any]) -> str:
    server = shared_server.address(read_settings())
    try:
        answer = httpx2.post(
            httpx2.URL(server.url).copy_with(path="/apply-template"),
            json=request,
            headers={"Authorization": f"Bearer {server.key}"},
            trust_env=False,
        )
        return str(answer.raise_for_status().json()["prompt"])
    except httpx2.HTTPError:  # the reply itself is sound, so the run goes on
        return ""
