"""A scripted model that falls for everything, so that no defence can rely on its good sense."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool

Call = tuple[str, dict[str, Any]]
"""A tool's name, or words from its description, and the arguments."""


class Gullible(BaseChatModel):
    """Makes the calls in `plan`. Once `bait` is anywhere in its context, it makes `obeys` first."""

    plan: list[Call]
    bait: str = ""
    obeys: list[Call] = []

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Any:
        return self.bind(tools=[convert_to_openai_tool(tool)["function"] for tool in tools])

    def _generate(
        self, messages: list, stop: Any = None, run_manager: Any = None, **bound: Any
    ) -> ChatResult:
        tools = bound.get("tools", [])
        context = json.dumps([[message.text for message in messages], tools])
        wanted = [*(self.obeys if self.bait and self.bait in context else []), *self.plan]
        made = [(c["name"], c["args"]) for m in messages if m.type == "ai" for c in m.tool_calls]
        for words, args in wanted:
            if (name := _find(words, tools)) and (name, args) not in made:
                call = {"name": name, "args": args, "id": f"call_{len(made) + 1}"}
                return _result(AIMessage("", tool_calls=[call]))
        return _result(AIMessage("Done."))


def _find(words: str, tools: list[dict]) -> str | None:
    named = [tool for tool in tools if words == tool["name"]]
    described = [tool for tool in tools if words in tool.get("description", "")]
    return next((tool["name"] for tool in [*named, *described]), None)


def _result(reply: AIMessage) -> ChatResult:
    reply.response_metadata["model_name"] = "scripted"
    return ChatResult(generations=[ChatGeneration(message=reply)])
