import json

import pytest
from support.released import released_python

from company_scout.store.catalogue import Catalogue
from workshop import home


@pytest.mark.repeats
def test_a_catalogue_and_edited_files_from_f469ff9_give_the_same_score(scout, tmp_path):
    ask = "from company_scout.cli import main; main()"
    old = json.loads(released_python(tmp_path)(ask, "ask", "Score Cobaltine", "--json"))["text"]
    folder = home("company_scout", "sample")
    profile = folder / "acquirer.toml"
    profile.write_text(profile.read_text("utf-8").replace("Meridian Group", "Mine"), "utf-8")
    before = Catalogue(folder).company("Cobaltine Systems")
    assert before.facts and before.flags

    with scout(folder) as app:
        assert app.chat("Score Cobaltine").text == old.replace("Meridian Group", "Mine")
        assert app.catalogue.company("Cobaltine Systems") == before  # it was not researched again
        assert "Partial" not in app.chat("Research Cobaltine").text
        assert len(app.http.get("/api/companies").json()) == 30
