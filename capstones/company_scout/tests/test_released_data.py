"""What earlier releases stored. releases/make.py says how the ZIP files were made."""

import shutil
from pathlib import Path

import pytest

from company_scout.store.catalogue import Catalogue


@pytest.mark.repeats
@pytest.mark.parametrize("release", ["f469ff9", "f664141"])
def test_a_catalogue_edited_files_and_chats_open_and_give_the_same_score(scout, tmp_path, release):
    shutil.unpack_archive(Path(__file__).with_name("releases") / f"{release}.zip", tmp_path)
    folder = tmp_path / "sample"
    old = (folder / "reply.txt").read_text("utf-8")
    before = Catalogue(folder).company("Cobaltine Systems")
    assert before.facts and before.flags and "Mine" in old

    with scout(folder) as app:
        assert app.chat("Score Cobaltine").text == old
        assert app.catalogue.company("Cobaltine Systems") == before  # it was not researched again
        assert "Partial" not in app.chat("Research Cobaltine").text
        assert len(app.http.get("/api/companies").json()) == 30
        if release == "f664141":  # the first that saved conversations
            assert app.http.get("/api/chats").json() == [
                {"chat": "old", "title": "Score Cobaltine"}
            ]
            assert app.http.get("/api/chats/old").json()[0]["reply"]["text"] == old
