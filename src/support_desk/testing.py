"""A fake model, so that tests need no key and can make the model misbehave on demand."""

from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class FakeModel(BaseChatModel):
    """Each agent makes those of `calls` that name one of its tools, in order, one a turn.

    Then it answers with their results. Its place comes from the messages, so it survives a restart.
    """

    calls: list[tuple[str, dict]]

    @property
    def _llm_type(self) -> str:
        return "fake"

    def bind_tools(self, tools: Any, **options: Any) -> Any:
        return self.bind(names=[tool.name for tool in tools])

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
