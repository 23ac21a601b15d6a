"""Choosing the part of a conversation that a model is sent."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, trim_messages
from langchain_core.messages.utils import count_tokens_approximately


def trim_history(messages: Sequence[BaseMessage], max_tokens: int = 4000) -> list[BaseMessage]:
    """The current turn, after as many whole earlier turns as fit in `max_tokens`."""
    start = max((n for n, message in enumerate(messages) if message.type == "human"), default=0)
    earlier = [
        message
        for message, following in zip(messages[:start], messages[1:], strict=False)
        # A run that was cut off leaves a call with no result, which no provider accepts.
        if not (
            isinstance(message, AIMessage) and (message.tool_calls or message.invalid_tool_calls)
        )
        or isinstance(following, ToolMessage)
    ]
    recent = trim_messages(
        earlier, max_tokens=max_tokens, token_counter=count_tokens_approximately, start_on="human"
    )
    return [*recent, *messages[start:]]
