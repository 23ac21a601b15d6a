"""Researching and checking one company, or a batch of them."""

from pydantic import TypeAdapter, ValidationError

from company_scout.agents.context import AgentContext
from company_scout.agents.registry import AgentLost, Registry
from company_scout.agents.status import report
from company_scout.company import Flag
from company_scout.facts import Usage
from company_scout.replies import in_words
from workshop.errors import WorkshopError

_FLAGS = TypeAdapter(list[Flag])


async def vet(
    context: AgentContext, registry: Registry, name: str, afresh: bool, quietly: bool = False
) -> Usage:
    """Research, check, and on a flag fetch again, once. Gives what this cost."""
    catalogue = context.catalogue
    before = catalogue.company(name)
    if afresh or before.stage != "researched" or not before.facts:
        await registry.ask("fetch", name, quietly)
    if flags := await _check(registry, name, quietly):
        catalogue.flag(name, flags)
        await registry.ask("fetch_again", name, quietly)
        flags = await _check(registry, name, quietly)
    catalogue.flag(name, flags)
    after = catalogue.company(name)
    if after.facts or not after.problems:  # else nothing answered, and the next batch tries again
        catalogue.finish(name)
    return after.usage - before.usage


async def vet_the_rest(context: AgentContext, registry: Registry) -> str:
    """Research every unchecked company, so that a killed batch goes on where it stopped."""
    waiting = [name for name, stage in context.catalogue.stages().items() if stage != "checked"]
    spent = Usage()
    for done, name in enumerate(waiting):
        if context.config.budget.reached_by(spent):
            return (
                f"The budget stopped the batch after {done} of {len(waiting)} companies "
                f"({spent}). Ask again to go on."
            )
        report(f"Researching {name} ({done + 1} of {len(waiting)})")
        spent += await vet(context, registry, name, afresh=False, quietly=True)
    return f"Companies researched: {len(waiting)} ({spent})."


async def _check(registry: Registry, name: str, quietly: bool) -> list[Flag]:
    """Every agent with this skill is asked, so a new check needs only an entry in team.toml."""
    flags = []
    for remote in await registry.everyone_with("plausible"):
        try:
            reply = await remote.ask(name, quietly)
        except AgentLost:
            continue  # as if it had been absent from the start, which the final reply says
        try:
            flags += _FLAGS.validate_python(reply)
        except ValidationError:
            raise WorkshopError(
                f"The {remote.agent.card.name} agent should reply with a JSON list of "
                f"field and reason, and said: {in_words(reply):.200}"
            ) from None
    return flags
