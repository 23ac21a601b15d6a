"""The refresh agent: on a schedule, it has the coordinator research stale companies again."""

import asyncio
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler  # type: ignore[import-untyped]

from company_scout.agents.agent import Agent, Skill
from company_scout.agents.context import AgentContext
from company_scout.agents.registry import Registry
from company_scout.agents.status import report
from company_scout.facts import Usage
from company_scout.replies import Reply

MAX_CHANGES = 20


async def build(context: AgentContext) -> Agent:
    catalogue, settings = context.catalogue, context.config.refresh
    registry = Registry("refresh", {"coordinator": context.address_of("coordinator")})
    one_round = asyncio.Lock()

    async def refresh(_: str = "") -> Reply:
        async with one_round:
            stale, known = catalogue.stale(settings.stale_after_days), len(catalogue.changes())
            spent, done = Usage(), 0
            while done < len(stale) and not context.config.budget.reached_by(spent):
                report(f"Refreshing {stale[done]} ({done + 1} of {len(stale)})")
                spent += Usage.model_validate(await registry.ask("vet", stale[done], quietly=True))
                done += 1
        head = f"Stale companies refreshed: {done} of {len(stale)} ({spent})."
        head += " The budget stopped the rest." * (done < len(stale))
        return f"{head}\n{_listed(catalogue.changes()[known:])}"

    async def changes(name: str) -> Reply:
        return (
            f"Changes{f' at {name}' if name else ''}:\n{_listed(catalogue.changes(name or None))}"
        )

    if context.scheduled:
        scheduler = AsyncIOScheduler(timezone=UTC)
        # The first round comes soon, or a scout that is never up for an hour would never refresh.
        first = datetime.now(UTC) + timedelta(minutes=min(1, settings.every_minutes))
        scheduler.add_job(
            refresh,
            "interval",
            minutes=settings.every_minutes,
            next_run_time=first,
            coalesce=True,  # missed rounds are not made up for
            misfire_grace_time=None,
        )
        scheduler.start()

    return Agent(
        "refresh",
        "Keeps the catalogue up to date.",
        [
            Skill("refresh", "Refresh every stale company now.", refresh, ["refresh", "stale"]),
            Skill("changes", "List what changed.", changes, ["any-company", "changed", "changes"]),
        ],
    )


def _listed(changes: list[dict[str, str]]) -> str:
    line = "- {company}, {field}: {old} → {new} ({date})"
    lines = [line.format_map(change) for change in changes[-MAX_CHANGES:]]
    if len(changes) > MAX_CHANGES:
        lines.insert(0, f"The latest {MAX_CHANGES} of {len(changes)}:")
    return "\n".join(lines) or "Nothing has changed."
