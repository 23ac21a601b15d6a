import pytest
from support.released import released_python

from local_analyst import scripted
from local_analyst.conversation import Conversation, latest_thread
from local_analyst.memory import database_file
from local_analyst.paths import folder
from local_analyst.toolbox import open_tools
from local_analyst.transcript import bubbles
from workshop.app import JobQueue

VISIT = """
import asyncio, pathlib, sys
from local_analyst.conversation import Conversation
from local_analyst.toolbox import open_tools

async def visit(plot, table, articles):
    chat = Conversation(await open_tools(), "old")
    await chat.decide((await chat.ask(plot)).proposal.ticket, True)
    await chat.attach(pathlib.Path(table))
    await chat.attach(pathlib.Path(articles), "articles")

asyncio.run(visit(*sys.argv[1:]))
"""


@pytest.mark.repeats
async def test_a_conversation_from_f469ff9_opens_with_its_chart_and_uploads(
    tmp_path, saved, monkeypatch
):
    monkeypatch.setenv("ANALYST_CODE_SECONDS", "600")  # the machine may be busy
    [plot, _], [pairs, _] = scripted.TABLE_QUESTIONS, scripted.GRAPH_QUESTIONS
    rows = "".join(f"Paper {n},Ann; Bo\n" for n in range(5))
    files = [saved("a;b\n1,5;x\n2,5;y\n"), saved(f"title,authors\n{rows}", name="list.csv")]
    released_python(tmp_path / "release")(VISIT, plot, *files)
    for file in files:
        file.unlink()

    assert JobQueue(folder() / "jobs.sqlite").titles(database_file()) == {"old": plot}
    chat = Conversation(await open_tools(), await latest_thread())
    shown = str(bubbles((await chat.read()).messages))
    assert "Revenue peaked for Harbour" in shown and shown.count("'alt_text'") == 2
    assert "mean 2," in (await chat.ask("Profile the table.")).messages[-1].text
    assert "Ann and Bo (5)" in (await chat.ask(pairs)).messages[-1].text
