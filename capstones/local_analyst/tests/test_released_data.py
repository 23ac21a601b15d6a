"""What earlier releases stored. releases/make.py says how the ZIP files were made."""

import shutil
from pathlib import Path

import pytest

from local_analyst import scripted
from local_analyst.conversation import Conversation
from local_analyst.memory import job_queue
from local_analyst.toolbox import open_tools
from local_analyst.transcript import bubbles


@pytest.mark.repeats
@pytest.mark.parametrize("release", ["f469ff9", "f664141"])
async def test_a_conversation_opens_with_its_chart_and_uploads(tmp_path, monkeypatch, release):
    shutil.unpack_archive(Path(__file__).with_name("releases") / f"{release}.zip", tmp_path)
    monkeypatch.setenv("WORKSHOP_HOME", str(tmp_path / "home"))
    [plot, _], [pairs, _] = scripted.TABLE_QUESTIONS, scripted.GRAPH_QUESTIONS

    assert job_queue().titles() == {"old": plot}
    chat = Conversation(await open_tools(), "old")
    shown = str(bubbles((await chat.read()).messages))
    assert "Revenue peaked for Harbour" in shown and shown.count("'alt_text'") == 2
    assert "rejected the code" in shown
    profile = (await chat.ask("Profile the table.")).messages[-1].text
    assert "mean 2," in profile
    if release == "f664141":  # the first that saved the choices made on the page
        assert "2025-02-01 to 2025-04-03" in profile
    assert "Ann and Bo (5)" in (await chat.ask(pairs)).messages[-1].text
