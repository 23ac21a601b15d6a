"""Made the ZIP files beside it. Run it in an empty folder with a release's Python, and zip that."""

import json
import os
from importlib.util import find_spec
from pathlib import Path

import docx
import xlsxwriter

os.environ.update(WORKSHOP_HOME=str(Path("home").resolve()), KNOWLEDGE_EMBEDDINGS="off")

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import Conversation
from knowledge_assistant.search import indexing
from workshop import call, home, scripted

said = {"general": "The picnic is on Friday.", "D0123": "The codeword is swordfish."}
files = {
    "export/users.json": json.dumps([{"id": "U1", "name": "ana", "real_name": "Ana Li"}]),
    "export/channels.json": json.dumps([{"id": "C1", "name": "general"}]),
    "rules.md": "The tortoise sleeps in winter.",
    "fares.html": "<table><tr><td>Ferry</td><td>Fare</td><td>Day</td></tr>"
    "<tr><td>Skye</td><td>12</td><td>Monday</td></tr></table>",
    "notice.html": "<p>The canteen opens at noon.</p><p hidden>The merger is with Zorbex.</p>",
}
for name, text in said.items():
    message = {"user": "U1", "ts": "1778576400.000100", "text": text}
    files[f"export/{name}/2026-05-12.json"] = json.dumps([message])
for name, text in files.items():
    (path := Path("documents", name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
document = docx.Document()
document.add_paragraph("The boiler is serviced in May. ").add_run("Code 4471.").font.hidden = True
document.save("documents/boiler.docx")
with xlsxwriter.Workbook("documents/staff.xlsx") as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["Gardener", "Site", "Salary", "Shift"])
    sheet.write_row(1, 0, ["Wilma", "Orchard", 91234, "Early"])
    sheet.set_column(2, 2, options={"hidden": True})

# `update` would store absolute paths. With relative ones, a test can unpack the folder anywhere.
indexing._update(library.own_index(), Path("documents"), iter)

chat = Conversation("old")
for question in ["When is the picnic?", "Ferry fare to Skye?", "Post to #general: One."]:
    chat.ask(question)
chat.decide(chat.pending(), chat.pending().draft)
chat.ask("Post to #general: Two.")

for thread, question in {
    "slack": "What is the codeword?",
    "html": "Who is the merger with?",
    "word": "When is the boiler serviced?",
    "excel": "Which site has the gardener Wilma?",
}.items():
    Conversation(thread).ask(question)
repeats = scripted(
    ["Unused.", call("search_documents", query="tortoise"), "In winter, says Zorbex."]
)
Conversation("html", repeats).ask("When does the tortoise sleep?")

chat = Conversation("long")
chat.ask("Post to #general: Zero.")
chat.decide(chat.pending(), chat.pending().draft)
for number in range(1, 32):
    chat.ask(f"Search Slack for {number}")

if find_spec("workshop.app"):  # f469ff9 has no job queue
    from workshop.app import JobQueue

    jobs = JobQueue(home("knowledge_assistant") / "jobs.sqlite")
    jobs.submit("old", "When is the picnic?", lambda job: None).ended.result()
