"""An A2A specialist for text: python text_agent.py --port 8767"""

from a2a.types import AgentCard, AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from workshop import RepeatedCallGuard, agent_card, chat_model, hold, script, serve_agent, stdio


def build_card() -> AgentCard:
    """The card of an agent named "text", with one skill for each thing it can do."""
    # BEGIN SOLUTION
    reverse = AgentSkill(
        id="reverse",
        name="Reverse",
        description="Reverse a text, letter by letter.",
        tags=["text"],
        examples=['Reverse "stressed".'],
    )
    count = AgentSkill(
        id="word_count",
        name="Word count",
        description="Count the words in a text.",
        tags=["text"],
        examples=['Count the words in "to be or not to be".'],
    )
    return agent_card(name="text", description="Works on text.", skills=[reverse, count])
    # END SOLUTION


async def build_agent() -> Runnable:
    """An agent with the tools of 05_mcp/text_server.py, and a step limit."""
    # BEGIN SOLUTION
    client = MultiServerMCPClient({"text": stdio(script("05_mcp/text_server.py"))})
    tools = await load_mcp_tools(await hold(client, "text"))
    prompt = "Use your tools for every task. Answer with the result alone."
    agent = create_agent(
        chat_model(), tools, system_prompt=prompt, middleware=[RepeatedCallGuard()]
    )
    return agent.with_config(recursion_limit=40)
    # END SOLUTION


if __name__ == "__main__":
    serve_agent(build_card(), build_agent)
