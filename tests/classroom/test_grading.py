import os
import shutil

import psutil
import pytest
from support.classroom import CHAT, CORE, FORGETFUL_CHAT, rows_of, write_answer
from support.processes import eventually, workshop

from workshop.classroom import grading
from workshop.classroom.grading import Grader
from workshop.classroom.tracks import Track
from workshop.exercises.catalogue import exercises
from workshop.processes.child import is_running

TRACK = Track("One lesson", (exercises()["chat"].lesson,))


def hand_in(course, folder, chat):
    shutil.copytree(course / "modules/01_agent_loop", folder / "modules/01_agent_loop")
    write_answer(folder, "chat", chat)
    return folder


@pytest.mark.slow
def test_each_hand_in_gets_its_own_row(course, tmp_path):
    handed = tmp_path / "handed in"
    no_key = "import os\nassert 'OPENAI_API_KEY' not in os.environ\nopen('left.txt', 'w')\n"
    ada = hand_in(course, handed / "=Ada Ö", no_key + CHAT)
    hand_in(course, handed / "bob/unzipped/my-course", FORGETFUL_CHAT)
    hand_in(course, handed / "crash", "import os\nos._exit(1)")
    (hand_in(course, handed / "damaged", CHAT) / CORE).write_text("{")
    (handed / "empty").mkdir(), (handed / "eve.zip").touch(), (handed / "__MACOSX").mkdir()
    (track := tmp_path / "track.txt").write_text(TRACK.as_text())

    result = workshop("grade", handed, "--track", track, env={**os.environ, "OPENAI_API_KEY": "k"})

    assert (result.returncode, "runs the learners' code" in result.stderr) == (0, True)
    rows = rows_of(result.stdout)
    assert {name: (row["passed"], row["chat"], row["note"]) for name, row in rows.items()} == {
        "'=Ada Ö": ("1", "passed", ""),
        "bob": ("0", "failed", ""),
        "crash": ("0", "failed", ""),
        "damaged": ("0", "failed", ""),
        "empty": ("0", "unchecked", "Not checked: it has no modules folder."),
        "eve.zip": ("0", "unchecked", "Not checked: unzip it first."),
    }
    assert rows["damaged"]["first_failure"] == "chat: File damaged"
    assert not list(ada.rglob("left.txt"))


@pytest.mark.slow
def test_an_endless_hand_in_is_stopped_with_all_that_it_started(course, tmp_path, monkeypatch):
    pid = tmp_path / "pid"
    endless = f"import os, pathlib\npathlib.Path({str(pid)!r}).write_text(str(os.getpid()))\nwhile True: pass"
    kernel = []

    def passed(_):  # the limit comes once the loop is running, however slow this computer is
        kernel.extend(
            [psutil.Process(int(pid.read_text()))] if pid.exists() and pid.read_text() else []
        )
        return len(kernel) > 1

    monkeypatch.setattr(grading.Deadline, "passed", passed)
    row = Grader(TRACK, 30, 4000).grade(hand_in(course, tmp_path / "ada", endless))
    assert (row["note"], row["chat"]) == ("Stopped after 30 seconds.", "unchecked")
    assert eventually(lambda: not is_running(kernel[0]))


@pytest.mark.slow
def test_the_memory_limit(course, tmp_path):
    greedy = "import time\nkept = b'x' * 900_000_000\ntime.sleep(100)"
    row = Grader(TRACK, 900, 800).grade(hand_in(course, tmp_path / "ada", greedy))
    assert row["note"] == "Stopped: it used over 800 MB of memory."


def test_too_large_a_hand_in_is_not_run(course, tmp_path, monkeypatch):
    monkeypatch.setattr(grading, "MAX_BYTES", 1000)
    row = Grader(TRACK, 1, 1).grade(hand_in(course, tmp_path / "ada", CHAT))
    assert row["note"].startswith("Not checked: it is over")


def test_the_wrong_folder_is_explained(course, tmp_path):
    assert "is one course folder" in workshop("grade", course).stderr
    assert workshop("grade", tmp_path / "nowhere").returncode == 2
