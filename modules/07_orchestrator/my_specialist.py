"""A specialist of your own: python my_specialist.py --port 8769"""

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_core.tools import tool

from workshop import RepeatedCallGuard, agent_card, chat_model, serve_agent

# Exercise: write a tool, a card with a skill and an example, and a function that builds the agent.
# Then, under `if __name__ == "__main__":`, pass the card and that function to `serve_agent`.
# Write your code here.
