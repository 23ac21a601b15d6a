"""An A2A specialist for text: python text_agent.py --port 8767"""

from a2a.types import AgentCard, AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from workshop import RepeatedCallGuard, agent_card, chat_model, hold, script, serve_agent, stdio


def build_card() -> AgentCard:
    """The card of an agent named "text", with one skill for each thing it can do."""
    raise NotImplementedError  # Replace this line with your code.


async def build_agent() -> Runnable:
    """An agent with the tools of 05_mcp/text_server.py, and a step limit."""
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    serve_agent(build_card(), build_agent)
