"""The page's sample requests under `--recorded`. `workshop record` runs this file to make them."""

import asyncio

from company_scout.team import data_folder, invented_web, start_team
from workshop.app import say

SAMPLES = [
    "Research Brightforge Data",
    "Score Brightforge Data",
    "Draft an approach to Brightforge Data",
]


async def ask_each() -> None:
    team = await start_team(data_folder(real=False), invented_web())
    for request in SAMPLES:
        say(f"> {request}\n{await team.ask(request)}\n")


if __name__ == "__main__":
    asyncio.run(ask_each())
