"""A specialist of your own: python my_specialist.py --port 8769"""

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_core.tools import tool

from workshop import RepeatedCallGuard, agent_card, chat_model, serve_agent

# Exercise: write a tool, a card with a skill and an example, and a function that builds the agent.
# Then, under `if __name__ == "__main__":`, pass the card and that function to `serve_agent`.
# BEGIN SOLUTION
CARD = agent_card(
    name="units",
    description="Converts between units.",
    skills=[
        AgentSkill(
            id="temperature",
            name="Temperature",
            description="Convert a temperature from Celsius to Fahrenheit.",
            tags=["units"],
            examples=["Convert 20 Celsius to Fahrenheit."],
        )
    ],
)


@tool
def to_fahrenheit(celsius: float) -> float:
    """Convert a temperature from Celsius to Fahrenheit."""
    return celsius * 9 / 5 + 32


def build_agent() -> Runnable:
    agent = create_agent(chat_model(), [to_fahrenheit], middleware=[RepeatedCallGuard()])
    return agent.with_config(recursion_limit=10)


if __name__ == "__main__":
    serve_agent(CARD, build_agent)
# END SOLUTION
