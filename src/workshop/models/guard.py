"""Routes a model's four ways of being called through one `Exchange`.

The model stays an instance of its integration's class, so its own tool and output formats apply.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages.utils import count_tokens_approximately

from workshop.models.exchange import Exchange, Source
from workshop.tracing.spans import running


def guarded(model: BaseChatModel, source: Source) -> BaseChatModel:
    object.__setattr__(model, "__class__", _guarded_class(type(model), source))
    return model


@lru_cache(maxsize=32)
def _guarded_class(base: Any, source: Source) -> type:
    # `source` is held by these functions and is no field, so tracers never serialise its key.
    def _generate(
        self: Any, messages: Any, stop: Any = None, run_manager: Any = None, **kw: Any
    ) -> Any:
        exchange = Exchange(source, messages, kw)
        with running(exchange.span, current=False):
            while True:
                try:
                    result = base._generate(self, exchange.messages, stop, run_manager, **kw)
                    exchange.accept(result.generations[0], streamed=False)
                    return result
                except Exception as error:
                    time.sleep(exchange.pause_after(error))

    async def _agenerate(
        self: Any, messages: Any, stop: Any = None, run_manager: Any = None, **kw: Any
    ) -> Any:
        exchange = Exchange(source, messages, kw)
        with running(exchange.span, current=False):
            while True:
                try:
                    result = await base._agenerate(self, exchange.messages, stop, run_manager, **kw)
                    exchange.accept(result.generations[0], streamed=False)
                    return result
                except Exception as error:
                    await asyncio.sleep(exchange.pause_after(error))

    def _stream(self: Any, messages: Any, stop: Any = None, **kw: Any) -> Iterator[Any]:
        exchange, whole = Exchange(source, messages, kw), None
        with running(exchange.span, current=False):
            while True:
                try:
                    for chunk in base._stream(self, exchange.messages, stop=stop, **kw):
                        whole = chunk if whole is None else whole + chunk
                        yield chunk
                    return exchange.accept(whole, streamed=True)
                except Exception as error:
                    time.sleep(exchange.pause_after(error, can_repeat=whole is None))

    async def _astream(self: Any, messages: Any, stop: Any = None, **kw: Any) -> AsyncIterator[Any]:
        exchange, whole = Exchange(source, messages, kw), None
        with running(exchange.span, current=False):
            while True:
                try:
                    async for chunk in base._astream(self, exchange.messages, stop=stop, **kw):
                        whole = chunk if whole is None else whole + chunk
                        yield chunk
                    exchange.accept(whole, streamed=True)
                    return
                except Exception as error:
                    await asyncio.sleep(exchange.pause_after(error, can_repeat=whole is None))

    def _get_request_payload(self: Any, input_: Any, **kw: Any) -> Any:
        """DeepSeek's thinking mode wants its reasoning back, and the integration drops it."""
        payload = base._get_request_payload(self, input_, **kw)
        messages = self._convert_input(input_).to_messages()
        for message, sent in zip(messages, payload["messages"], strict=False):
            if reasoning := message.additional_kwargs.get("reasoning_content"):
                sent.setdefault("reasoning_content", reasoning)
        return payload

    methods: dict[str, Any] = {"_generate": _generate}
    # Where the base has only LangChain's fallback, that already leads to a guarded method.
    for method in (_agenerate, _stream, _astream):
        if getattr(base, method.__name__) is not getattr(BaseChatModel, method.__name__):
            methods[method.__name__] = method
    if source.choice and source.choice.provider == "deepseek":
        methods["_get_request_payload"] = _get_request_payload
    if source.choice is None:  # ChatOpenAI would download a tokenizer that means nothing here
        methods["get_num_tokens"] = lambda self, text: count_tokens_approximately([text])
        methods["get_num_tokens_from_messages"] = lambda self, messages, tools=None: (
            count_tokens_approximately(messages, tools=tools)
        )
    return type(base.__name__, (base,), {**methods, "__module__": base.__module__})
