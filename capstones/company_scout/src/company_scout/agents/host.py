"""Serves the coordinator, and each agent that team.toml gives as a module.

They share a process, to spare a laptop five more copies of the libraries. Each still has its own
card and address and is called over A2A, so any of them can move to a server of its own.
"""

import sys
from importlib import import_module
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Mount

from company_scout.agents import coordinator
from company_scout.agents.context import AgentContext
from company_scout.config import read_config
from workshop.app import serve_app
from workshop.errors import WorkshopError


async def build_app(address: str) -> Starlette:
    folder = Path(sys.argv[1])
    context = AgentContext(
        folder, read_config(folder), address, scheduled="--scheduled" in sys.argv
    )
    context.llm()  # so that a mistyped WORKSHOP_MODEL shows now, and not in the middle of a batch
    builders = {"coordinator": coordinator.build}
    for name, member in context.config.agents.items():
        if member.module:
            try:
                builders[name] = import_module(member.module).build
            except (ImportError, AttributeError) as error:
                raise WorkshopError(f"team.toml: the agent {name} did not load: {error}") from None
    routes = [
        Mount(f"/{name}", (await build(context)).app(context.address_of(name)))
        for name, build in builders.items()
    ]
    return Starlette(routes=routes)


if __name__ == "__main__":
    serve_app(build_app)
