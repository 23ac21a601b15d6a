"""The coordinator's routine for one company, and for a batch of them."""

from pydantic import TypeAdapter, ValidationError

from company_scout.agents.hub import Hub
from company_scout.agents.office import Office
from company_scout.agents.status import report
from company_scout.company import Flag
from company_scout.facts import Usage
from company_scout.replies import in_words
from workshop.errors import WorkshopError

_FLAGS = TypeAdapter(list[Flag])


async def vet(office: Office, hub: Hub, name: str, afresh: bool, quietly: bool = False) -> Usage:
    """Research, check, and on a flag fetch again, once. Gives what this cost."""
    catalogue = office.catalogue
    before = catalogue.company(name)
    if afresh or before.stage != "researched" or not before.facts:
        await hub.ask("fetch", name, quietly)
    if flags := await _check(hub, name, quietly):
        catalogue.flag(name, flags)
        await hub.ask("fetch_again", name, quietly)
        flags = await _check(hub, name, quietly)
    catalogue.flag(name, flags)
    after = catalogue.company(name)
    if after.facts or not after.problems:  # else nothing answered, and the next batch tries again
        catalogue.finish(name)
    return after.usage - before.usage


async def vet_the_rest(office: Office, hub: Hub) -> str:
    """The catalogue is the queue, so a batch that was killed goes on where it stopped."""
    waiting = [name for name, stage in office.catalogue.stages().items() if stage != "checked"]
    spent = Usage()
    for done, name in enumerate(waiting):
        if office.config.budget.reached_by(spent):
            return (
                f"The budget stopped the batch after {done} of {len(waiting)} companies "
                f"({spent}). Ask again to go on."
            )
        report(f"Researching {name} ({done + 1} of {len(waiting)})")
        spent += await vet(office, hub, name, afresh=False, quietly=True)
    return f"Companies researched: {len(waiting)} ({spent})."


async def _check(hub: Hub, name: str, quietly: bool) -> list[Flag]:
    """Every agent with this skill gets a say, which is how a new check joins."""
    flags = []
    for offer in await hub.everyone_with("plausible"):
        reply = await offer.ask(name, quietly)
        try:
            flags += _FLAGS.validate_python(reply)
        except ValidationError:
            raise WorkshopError(
                f"The {offer.agent.card.name} agent should reply with a JSON list of "
                f"field and reason, and said: {in_words(reply):.200}"
            ) from None
    return flags
