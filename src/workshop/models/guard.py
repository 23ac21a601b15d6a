"""Adds retries, reply checks and tracing to any chat model class, by subclassing it.

The four methods below are LangChain's interface for writing a chat model. Each goes through one
`ModelCall`. Everything else is inherited, so the integration's own tool and output formats apply.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages.utils import count_tokens_approximately

from workshop.models.model_call import Backend, ModelCall
from workshop.tracing.spans import running


@lru_cache(maxsize=32)
def guarded_subclass(base: Any, backend: Backend) -> type[Any]:
    # `backend` is kept in a closure, not in a model field, so that tracers cannot serialise its key.
    def _generate(
        self: Any, messages: Any, stop: Any = None, run_manager: Any = None, **kw: Any
    ) -> Any:
        call = ModelCall(backend, messages, kw)
        kw |= call.extra_options
        with running(call.span, current=False):
            while True:
                try:
                    result = base._generate(self, call.messages, stop, run_manager, **kw)
                    call.accept(result.generations[0])
                    return result
                except Exception as error:
                    time.sleep(call.retry_delay(error))

    async def _agenerate(
        self: Any, messages: Any, stop: Any = None, run_manager: Any = None, **kw: Any
    ) -> Any:
        call = ModelCall(backend, messages, kw)
        kw |= call.extra_options
        with running(call.span, current=False):
            while True:
                try:
                    result = await base._agenerate(self, call.messages, stop, run_manager, **kw)
                    call.accept(result.generations[0])
                    return result
                except Exception as error:
                    await asyncio.sleep(call.retry_delay(error))

    def _stream(self: Any, messages: Any, stop: Any = None, **kw: Any) -> Iterator[Any]:
        call = ModelCall(backend, messages, kw)
        with running(call.span, current=False):
            while True:
                try:
                    for chunk in base._stream(self, call.messages, stop=stop, **kw):
                        yield call.receive(chunk)
                    yield from call.end_stream()
                    return
                except Exception as error:
                    time.sleep(call.retry_delay(error))

    async def _astream(self: Any, messages: Any, stop: Any = None, **kw: Any) -> AsyncIterator[Any]:
        call = ModelCall(backend, messages, kw)
        with running(call.span, current=False):
            while True:
                try:
                    async for chunk in base._astream(self, call.messages, stop=stop, **kw):
                        yield call.receive(chunk)
                    for chunk in call.end_stream():
                        yield chunk
                    return
                except Exception as error:
                    await asyncio.sleep(call.retry_delay(error))

    methods: dict[str, Any] = {"_generate": _generate}
    # LangChain's default for a missing method calls one of the others, which is already wrapped.
    for method in (_agenerate, _stream, _astream):
        if getattr(base, method.__name__) is not getattr(BaseChatModel, method.__name__):
            methods[method.__name__] = method
    if backend.config is None:  # ChatOpenAI would download a tokenizer that means nothing here
        methods["get_num_tokens"] = lambda self, text: count_tokens_approximately([text])
        methods["get_num_tokens_from_messages"] = lambda self, messages, tools=None: (
            count_tokens_approximately(messages, tools=tools)
        )
    return type(base.__name__, (base,), {**methods, "__module__": base.__module__})
