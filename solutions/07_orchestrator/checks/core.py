"""Checks and hints for the core lesson."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool, StructuredTool

from workshop.a2a.client import connect
from workshop.a2a.server import agent_card
from workshop.errors import WorkshopError
from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.probes import ask_agent, http_server
from workshop.exercises.kit.sample_tools import double
from workshop.exercises.kit.served_agent import served_agent
from workshop.exercises.kit.step_limit import require_step_limit, require_step_limit_in_script
from workshop.models.calls import tool_uses
from workshop.models.reply import call
from workshop.processes.loading import load_script

# No check can judge prose. This one finds only a plain order to make something up.
_ORDER_TO_INVENT = re.compile(
    r"(?:^|[,:;] |\b(?:then|just|and) )(?:invent|fabricate|guess|make (?:\w+ ){0,2}up)\b", re.I
)
_NEGATION = re.compile(r"\b(?:never|not?|nor|avoid|forbidden)\b|n['’]t\b", re.I)


@checks(
    nudge="Everything comes from remote.card: its description and its skills.",
    approach="The name is given. Join the card's description and each "
    "skill.description. Return StructuredTool.from_function(coroutine=delegate, name=..., "
    "description=...).",
    seconds=30,
)
async def make_delegate(attempt: Callable[..., Any]) -> None:
    abilities = ["Forecast rain.", "Name a cloud."]
    skills = [AgentSkill(id=str(n), description=about) for n, about in enumerate(abilities)]
    card = agent_card("Night sky", "Knows weather.", skills)
    async with served_agent(card, lambda task: f"did {task}") as remote:
        require_type(made := attempt(remote), BaseTool, "a tool")
        require_equal(made.name, "ask_night_sky_agent", 'For a card named "Night sky":')
        for about in ["Knows weather", *abilities]:
            require(
                about.rstrip(".") in made.description,
                f"The description lacks {about!r}. It needs the card's and every skill's, because "
                "the orchestrator chooses by nothing else.",
                kind="The description leaves out the card or a skill",
            )
        require_equal(list(made.args), ["task"], "Wrap delegate. The arguments that a model sees:")
        require(
            await made.ainvoke({"task": "it"}) == "did it",
            "delegate is async, so pass it as coroutine=, not as func=.",
            kind="Passes the coroutine as func",
        )
    with Wrong.instead_of(
        WorkshopError,
        "The agent went down, and your tool raised, which would end the orchestrator's run. "
        "Keep delegate's try and except.",
        kind="Raises when the agent is down",
    ):
        await made.ainvoke({"task": "it"})


@checks(
    "orchestrator.py",
    nudge="The prompt is an f-string: the specialists' names, then a sentence for each row of "
    "the table. The agent is module 01's create_agent.",
    approach='Join the specialists\' names with ", ".join(...), and write your rules '
    "under it. Then return create_agent(model, [*own_tools, *specialists], "
    "system_prompt=delegation_prompt(specialists), middleware=[RepeatedCallGuard()])"
    ".with_config(recursion_limit=40).",
    seconds=30,
)
async def orchestrator(script: Path) -> None:
    delegated: list[str] = []

    def delegate(task: str) -> str:
        delegated.append(task)
        return task

    def build(model: Any) -> Any:
        return load_script(script).build_orchestrator(model, [double], team)

    team = [
        StructuredTool.from_function(delegate, name=f"ask_{name}_agent", description=about)
        for name, about in [("sky", "Forecast rain."), ("map", "Plan a route.")]
    ]
    watched = WatchedModel(["Done."])
    require_type(agent := build(watched.model), Runnable, "the agent")
    await agent.ainvoke({"messages": [("user", "Go.")]})
    require(watched.requests, "Use the model that build_orchestrator is given.")
    offered = sorted(tool["function"]["name"] for tool in watched.requests[0].get("tools", []))
    require_equal(
        offered, ["ask_map_agent", "ask_sky_agent", "double"], "Offer both lists of tools."
    )
    prompt = "\n".join(watched.sent("system"))
    require(
        prompt,
        "The model got no system prompt. Return it, and pass it as system_prompt=.",
        kind="No system prompt",
    )
    require(
        all(tool.name in prompt for tool in team),
        "The check's team is ask_sky_agent and ask_map_agent, and your prompt does not name both. "
        "Build the list from `specialists`.",
        kind="The prompt does not name the team",
    )
    require(
        len(prompt.split()) >= 15,
        "The prompt names the team, and says little else. Add a rule for each row of the table.",
        kind="The prompt has no rules",
    )
    for sentence in re.split(r"[.!?\n]+[\s*-]*", prompt):
        require(
            not _ORDER_TO_INVENT.search(sentence) or _NEGATION.search(sentence),
            f"{sentence!r} tells the model to make something up. A user cannot tell that from a "
            "real result. Have it say what is missing.",
            kind="The prompt says to invent a result",
        )
    turns = await require_step_limit(build, "Add .with_config(recursion_limit=40).")
    require(
        turns >= 5,
        f"The agent stopped after {turns} turns of the model, which is too few for "
        "a task of four steps. Try recursion_limit=40.",
        kind="The step limit is too low",
    )
    delegated.clear()
    twice = WatchedModel([call("ask_map_agent", task="Book a taxi.")] * 2 + ["Done."])
    await build(twice.model).ainvoke({"messages": [("user", "Go.")]})
    require(
        delegated == ["Book a taxi."],
        "A model sent the same task twice, and the specialist booked two taxis. "
        "Give the agent middleware=[RepeatedCallGuard()].",
        kind="Runs a repeated call",
    )


@checks(
    "my_specialist.py",
    nudge="Copy math_agent.py's card and last two lines. In place of its MCP client, write one @tool.",
    approach="Write the tool with a docstring. Make agent_card(name, description, [AgentSkill(id=, "
    "name=, description=, tags=, examples=)]). Write build_agent, which returns "
    "create_agent(chat_model(), [your_tool]).with_config(recursion_limit=10). Pass the card and "
    "build_agent, without calling it, to serve_agent.",
)
async def my_specialist(script: Path) -> None:
    async with http_server(script) as server:
        remote = await connect(server.url)
        tool = remote.as_tool()
        taken = tool.name in ("ask_math_agent", "ask_text_agent")
        require(not taken, "The team already has an agent of that name. Give yours its own.")
        examples = [example for skill in remote.card.skills for example in skill.examples]
        require(
            examples,
            'Give a skill an example of a request: examples=["..."].',
            kind="A skill has no example",
        )
        answer = await ask_agent(server, examples[0])
        require(
            answer.state == "completed" and answer.calls,
            f"Asked {examples[0]!r}, your agent used no tool, or did not complete its task. Does the tool's "
            f"docstring have the example's words in it? The agent said: {answer.text}",
            kind="The agent uses no tool",
        )
        require("I could not" not in answer.text, f"Your agent did not finish: {answer.text}")
        lead = create_agent(WatchedModel().model, [tool]).with_config(recursion_limit=10)
        run = await lead.ainvoke({"messages": [HumanMessage(examples[0])]})
        require(
            tool_uses(run["messages"], "lead"),
            f"An orchestrator read your card and did not send it {examples[0]!r}. Use the "
            "example's own words in the skill's description.",
            kind="The card does not attract its own example",
        )
    await require_step_limit_in_script(script)
