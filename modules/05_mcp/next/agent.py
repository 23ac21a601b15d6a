# /// script
# requires-python = ">=3.11"
# dependencies = ["langchain[mcp]==1.7.1", "langchain-openai==1.8.11", "mcp==2.4.1"]
#
# [tool.uv]
# exclude-newer = "2026-12-25T00:00:00Z"
# ///
"""The agent on langchain.mcp: uv run agent.py PROVIDER:MODEL "a question" SERVER_COMMAND..."""

import asyncio
import sys

from langchain.agents import create_agent
from langchain.mcp import MCPAdapter


async def main(model: str, question: str, command: str, *args: str) -> None:
    servers = {"mcpServers": {"math": {"command": command, "args": list(args)}}}
    async with MCPAdapter(servers) as adapter:
        tools = await adapter.list_tools()
        agent = create_agent(model, tools).with_config(recursion_limit=20)
        result = await agent.ainvoke({"messages": [("user", question)]})
    for message in result["messages"]:
        calls = [f"{call['name']} {call['args']}" for call in getattr(message, "tool_calls", [])]
        print(f"{message.type:6}", message.text or ", ".join(calls))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
