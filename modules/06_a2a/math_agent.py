"""Module 05's math agent, as an A2A specialist: python math_agent.py --port 8766"""

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from workshop import RepeatedCallGuard, agent_card, chat_model, hold, script, serve_agent, stdio

CARD = agent_card(
    name="math",
    description="Does arithmetic.",
    skills=[
        AgentSkill(
            id="arithmetic",
            name="Arithmetic",
            description="Add, subtract, multiply and divide numbers, in any combination.",
            tags=["math"],
            examples=["What is (3 + 5) * 12?"],
        )
    ],
)


async def build_agent() -> Runnable:
    client = MultiServerMCPClient({"math": stdio(script("05_mcp/math_server.py"))})
    tools = await load_mcp_tools(await hold(client, "math"))
    prompt = (
        "Use a tool for every operation, and never calculate in your head. Each argument must be a "
        "number from the task or an earlier result. Answer with the result alone."
    )
    agent = create_agent(
        chat_model(), tools, system_prompt=prompt, middleware=[RepeatedCallGuard()]
    )
    return agent.with_config(recursion_limit=40)


if __name__ == "__main__":
    serve_agent(CARD, build_agent)
