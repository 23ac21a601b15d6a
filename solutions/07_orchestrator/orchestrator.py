"""The orchestrator: it keeps notes over MCP, and delegates to specialists over A2A.

To serve it over A2A too: python orchestrator.py --specialist URL --specialist URL
"""

import argparse
import asyncio
from collections.abc import Iterable

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from workshop import RepeatedCallGuard, chat_model, connect, hold, script, stdio


async def notes_tools() -> list[BaseTool]:
    client = MultiServerMCPClient({"notes": stdio(script("05_mcp/notes_server.py"))})
    return await load_mcp_tools(await hold(client, "notes"))


async def discover(urls: Iterable[str]) -> list[BaseTool]:
    """One tool for each specialist, built from its card."""
    return [remote.as_tool() for remote in await asyncio.gather(*map(connect, urls))]


def delegation_prompt(specialists: list[BaseTool]) -> str:
    """The system prompt: who is on the team, and how to work with them."""
    # BEGIN SOLUTION
    team = ", ".join(tool.name for tool in specialists)
    return f"""You coordinate a team: {team}.
You cannot calculate or work on text yourself, so every such step goes to a specialist.
Send one step in each call. A specialist sees only what you send, so include every number and text.
Call save_note only if the user asks for a note, and only when you have the results.
If a specialist fails, try once more, then say what is missing. Never guess.
When no call is left, write "The results are" and give every value."""
    # END SOLUTION


def build_orchestrator(
    model: BaseChatModel, own_tools: list[BaseTool], specialists: list[BaseTool]
) -> Runnable:
    """One agent with one flat list of tools, the delegation prompt and a step limit."""
    # BEGIN SOLUTION
    prompt = delegation_prompt(specialists)
    tools = [*own_tools, *specialists]
    agent = create_agent(model, tools, system_prompt=prompt, middleware=[RepeatedCallGuard()])
    return agent.with_config(recursion_limit=40)
    # END SOLUTION


if __name__ == "__main__":
    from workshop import agent_card, serve_agent
    from workshop.mcp import load_server_file

    parser = argparse.ArgumentParser()
    parser.add_argument("--specialist", action="append", default=[], metavar="URL")
    parser.add_argument("--mcp", metavar="FILE", help="more tools, from an mcpServers file")
    args = parser.parse_known_args()[0]

    async def build() -> Runnable:
        tools, specialists = await notes_tools(), await discover(args.specialist)
        if args.mcp:
            tools += await load_server_file(args.mcp, beside=tools + specialists)
        return build_orchestrator(chat_model(), tools, specialists)

    skill = AgentSkill(
        id="assist",
        name="Assistant",
        description="Do arithmetic, reverse text, count words, and save and list notes.",
        tags=["math", "text", "notes"],
        examples=["Compute 6 * 7, then save a note with the result."],
    )
    serve_agent(agent_card("orchestrator", "Carries out tasks of several steps.", [skill]), build)
