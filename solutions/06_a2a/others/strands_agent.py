# /// script
# requires-python = ">=3.11"
# dependencies = ["strands-agents[a2a,openai]==1.70.0", "a2a-sdk==0.3.26"]
#
# [tool.uv]
# exclude-newer = "2026-12-25T00:00:00Z"
# ///
"""An agent built with Strands, served over A2A 0.3: uv run strands_agent.py MODEL PORT"""

import sys

from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.multiagent.a2a import A2AServer


@tool
def to_kilometres(miles: float) -> float:
    """Convert miles to kilometres."""
    return round(miles * 1.609344, 1)


def build_agent(context_id: str) -> Agent:
    return Agent(
        name="Distance converter",
        description="Converts distances.",
        model=OpenAIModel(model_id=sys.argv[1]),
        tools=[to_kilometres],
    )


if __name__ == "__main__":
    A2AServer(
        agent_factory=build_agent, port=int(sys.argv[2]), enable_a2a_compliant_streaming=True
    ).serve()
