"""For tests: a desk to throw away, and a fake model that needs no key and misbehaves on demand."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool

from support_desk.app import running
from support_desk.members import Member
from support_desk.reading import Form
from support_desk.resources import Resources
from support_desk.settings import Settings
from support_desk.shop.team import FORM, SPECIALISTS


@asynccontextmanager
async def sample_desk(
    model: BaseChatModel, specialists: Sequence[Member] = SPECIALISTS, form: Form | None = FORM
) -> AsyncIterator[Resources]:
    """The whole desk on a free port, with sample data that is deleted when the block ends."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with running(model, Settings(data=Path(folder)), specialists, form) as desk:
            yield desk


class FakeModel(BaseChatModel):
    """Each agent makes those of `calls` that name one of its tools, in order, one a turn.

    Then it answers with their results. Its place comes from the messages, so it survives a restart.
    A call that has the name of the form's schema, "Reading", fills the form.
    """

    calls: list[tuple[str, dict]]

    @property
    def _llm_type(self) -> str:
        return "fake"

    def bind_tools(self, tools: Any, **options: Any) -> Any:
        return self.bind(names=[convert_to_openai_tool(tool)["function"]["name"] for tool in tools])

    def _generate(
        self, messages: list, stop: Any = None, run_manager: Any = None, **bound: Any
    ) -> ChatResult:
        results = [message.text for message in messages if message.type == "tool"]
        own = [call for call in self.calls if call[0] in bound.get("names", [])]
        if len(results) < len(own):
            name, args = own[len(results)]
            reply = AIMessage("", tool_calls=[{"name": name, "args": args, "id": uuid4().hex}])
        else:
            reply = AIMessage("\n".join(results))
        return ChatResult(generations=[ChatGeneration(message=reply)])
