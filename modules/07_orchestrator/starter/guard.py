"""Middleware that refuses a tool call which the model has already made in this run."""

from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import ToolMessage


@wrap_tool_call
async def refuse_repeats(request, handler):
    call = request.tool_call
    # The last message is the one that holds this call.
    for message in request.state["messages"][:-1]:
        for earlier in getattr(message, "tool_calls", []):
            if (earlier["name"], earlier["args"]) == (call["name"], call["args"]):
                text = "Error: you already made this call. Use its result, or try something else."
                return ToolMessage(text, tool_call_id=call["id"], status="error")
    return await handler(request)
