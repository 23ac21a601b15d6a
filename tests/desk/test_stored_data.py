"""f664141.zip is that release's data folder: a finished turn, 13 facts, and a refund that waits."""

import zipfile
from pathlib import Path

import pytest

from support_desk import inbox, pruning
from support_desk.app import running
from support_desk.client import Client, approve
from support_desk.memory import recall_facts
from support_desk.settings import Settings, SetupError
from support_desk.shop import data
from support_desk.testing import FakeModel


async def threads(desk):
    return {c.config["configurable"]["thread_id"] async for c in desk.checkpointer.alist(None)}


async def test_the_last_releases_desk_opens_whole_and_is_pruned_when_it_is_done(
    tmp_path, monkeypatch
):
    zipfile.ZipFile(Path(__file__).with_name("f664141.zip")).extractall(tmp_path)
    monkeypatch.setattr(pruning, "KEEP_SECONDS", 0)
    async with running(FakeModel(calls=[]), Settings(tmp_path)) as desk:
        data.refresh_samples(desk.db)
        client, (done, waiting) = Client(desk), inbox.turns_of(desk.db, "ada")
        assert "Leeds" in done["answer"] and done["receipt"] == ""
        assert len(await recall_facts(desk.store, "ada")) == 13
        await pruning.prune(desk.db, desk.checkpointer)
        assert len(await threads(desk)) == 4

        [request] = await client.approvals(waiting["id"])
        assert request["words"] == ["Where is order 1005?", "Refund my helmet."]
        await client.decide(request["id"], approve(request))
        turn = await client.wait("ada", waiting["id"])
        assert turn["answer"] == turn["receipt"] == "Refunded $45.00 on order 1002."
        await pruning.prune(desk.db, desk.checkpointer)
        assert await threads(desk) == set()
        desk.db.run("UPDATE desk SET format = 99")
    with pytest.raises(SetupError, match="newer version"):
        async with running(FakeModel(calls=[]), Settings(tmp_path)):
            pass
