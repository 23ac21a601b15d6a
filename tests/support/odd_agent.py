"""An agent for tests of the A2A executor. Its scripted model misbehaves on request."""

import asyncio

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from workshop import agent_card, call, scripted, serve_agent


@tool
async def rest(seconds: float):
    """Wait."""
    await asyncio.sleep(seconds)
    return "rested"


@tool
def enquire(question: str = "Which one?"):
    """Ask back."""
    return interrupt(question)


@tool
def crash():
    """Fail."""
    raise OSError("disk on fire")


SCRIPT = {
    "loop": [call("rest", seconds=0)] * 50,
    "sleep": [call("rest", seconds=600)],
    "dawdle": [call("rest", seconds=5.5), "Late."],
    "ask": [call("enquire"), lambda results: f"You chose {results[0]}."],
    "two questions": [
        [call("enquire", question="Colour?"), call("enquire", question="Size?")],
        lambda results: f"Colour {results[0]}, size {results[1]}.",
    ],
    "crash": [call("crash")],
    "silence": [""],
}


def build():
    agent = create_agent(scripted(SCRIPT), [rest, enquire, crash], checkpointer=InMemorySaver())
    return agent.with_config(recursion_limit=8)


if __name__ == "__main__":
    skill = AgentSkill(id="odd", name="Odd", description="Misbehave.", tags=["test"])
    serve_agent(agent_card("Odd Agent", "For tests.", [skill]), build)
