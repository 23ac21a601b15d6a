import os
import subprocess
import sys

import httpx2
import nbformat
import pytest
from langchain_core.tools import tool
from support.processes import one_json_line, workshop
from support.provider import KEY, failing, provider, saying, use

from workshop.errors import WorkshopError
from workshop.models.reply import Reply
from workshop.settings import read_settings
from workshop.settings_advice import settings_problems
from workshop.system import doctor as diagnosis
from workshop.system.evaluation import score
from workshop.system.evaluation_tasks import Task


@pytest.mark.slow
def test_doctor_passes_a_good_set_up_and_says_where_settings_came_from(course):
    tags = httpx2.Response(200, json={"models": [{"name": "tiny:1b"}]})
    with provider() as server, provider(lambda _: tags) as ollama:
        use(course, server.url)
        result = workshop("doctor", "--json", env={**os.environ, "OLLAMA_HOST": ollama.root})
    report = one_json_line(result)
    details = {check["name"]: check["detail"] for check in report["checks"]}
    assert (result.returncode, report["ok"], report["model"]) == (0, True, "openai:m"), details
    assert "WORKSHOP_API_KEY=(hidden), from .env" in details["settings"]
    assert "from the environment" in details["settings"]
    assert "WORKSHOP_MODEL=ollama:tiny:1b" in details["ollama"]
    assert len(server.seen) == 2
    assert KEY not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("answer", "said"),
    [(saying(Reply("1234")), "did not call"), (failing(401, ""), "refused the key")],
)
async def test_doctor_fails_a_bad_model(course, answer, said):
    with provider(answer) as server:
        use(course, server.url)
        with pytest.raises(WorkshopError, match=said):
            await diagnosis.CHECKS["model"]()


def test_doctor_names_a_wrong_version(monkeypatch):
    real = diagnosis.metadata.version
    monkeypatch.setattr(diagnosis.metadata, "version", lambda n: "0.1" if n == "mcp" else real(n))
    with pytest.raises(WorkshopError, match="mcp is 0.1, not .* uv sync"):
        diagnosis.CHECKS["versions"]()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (".env.txt", "", "Rename it to .env"),
        (".env", "WORKSHOP_MODLE=x", "Did you mean WORKSHOP_MODEL?"),
        (".env", "workshop_api_key=x", "Did you mean WORKSHOP_API_KEY?"),
        (".env", "A=1\nWORKSHOP_MODEL: x", "Line 2 of .env"),
        (".env", "OPENAI_API_KEY=new", "hidden by another in the environment"),
        (".env", "WORKSHOP_RECORD=x", "only a real model"),
    ],
)
def test_slips_in_the_settings(course, monkeypatch, name, text, said):
    monkeypatch.setenv("OPENAI_API_KEY", "old")
    assert settings_problems(read_settings()) == []
    (course / name).write_text(text)
    [problem] = settings_problems(read_settings())
    assert said in problem


def test_a_wrong_kernel_is_named_by_every_first_cell(course):
    firsts = {
        next(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
        for path in course.glob("modules/**/*.ipynb")
        if not path.name.startswith("quiz_")  # a quiz has no code
    }
    assert firsts
    for first in firsts:
        command = [sys.executable, "-I", "-S", "-c", first]
        bare = subprocess.run(command, capture_output=True, text=True)
        assert "Wrong kernel" in bare.stderr.splitlines()[-1]


@pytest.mark.slow
def test_eval(course):
    report = one_json_line(workshop("eval", "--json"))
    assert "no measure of any LLM" in report["note"]
    assert report["total"]["tasks"] >= 25 and len(report["modules"]) == 7
    missed = [
        task["task"] for task in report["tasks"] if not task["right_answer"] & task["right_path"]
    ]
    assert len(missed) == 2 and all("How many" in task for task in missed)  # the word problems
    assert all(
        module["tokens_in"] > module["tokens_out"] > 0 for module in report["modules"].values()
    )
    assert not list(course.rglob("notes.db"))
    assert one_json_line(workshop("eval", "--resume", "--json")) == report


@pytest.mark.parametrize(
    ("said", "right"), [("It is 7,006.0!", True), ("17006", False), ("-7006", False)]
)
async def test_eval_scores_the_answer_apart_from_the_path(said, right):
    async def ask(*_):
        return said

    scored = await score(Task("01", "?", "7006", "multiply"), ask)
    assert (scored.right_answer, scored.right_path) == (right, False)


@pytest.mark.parametrize(
    ("notes", "right"), [(["843"], True), (["844"], False), ([], False), (["843", "843"], False)]
)
async def test_eval_wants_the_right_note_saved_exactly_once(notes, right):
    @tool
    def save_note(text: str):
        """Save a note."""
        return f"Saved: {text}"

    async def ask(*_):
        return " ".join(save_note.invoke({"text": text}) for text in notes)

    assert (await score(Task("07", "?", "", results={"save_note": "843"}), ask)).right_path == right
