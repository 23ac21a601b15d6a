import os
import shutil
import zipfile
from types import SimpleNamespace

import psutil
import pytest
from support.classroom import CHAT, CORE, FORGETFUL_CHAT, rows_of, write_answer
from support.processes import eventually, workshop

from workshop.classroom import grading, unpacking
from workshop.classroom.grading import Grader
from workshop.classroom.hand_ins import HandIn, hand_ins
from workshop.classroom.tracks import Track
from workshop.errors import WorkshopError
from workshop.exercises.catalogue import exercises
from workshop.processes.child import is_running

TRACK = Track("One lesson", (exercises()["chat"].lesson,))


def hand_in(course, folder, chat):
    shutil.copytree(course / "modules/01_agent_loop", folder / "modules/01_agent_loop")
    write_answer(folder, "chat", chat)
    return HandIn(folder.name, [folder])


@pytest.mark.slow
def test_each_hand_in_gets_its_own_row(course, tmp_path):
    handed = tmp_path / "handed in"
    no_key = "import os\nassert 'OPENAI_API_KEY' not in os.environ\nopen('left.txt', 'w')\n"
    ada = hand_in(course, handed / "=Ada Ö", no_key + CHAT)
    hand_in(course, handed / "bob/unzipped/my-course", FORGETFUL_CHAT)
    hand_in(course, handed / "crash", "import os\nos._exit(1)")
    hand_in(course, handed / "damaged", CHAT), (handed / "damaged" / CORE).write_text("{")
    shutil.copy(handed / "=Ada Ö" / CORE, handed / "fay_core_agent_loop (1).ipynb")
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
        "empty": ("0", "unchecked", "Not checked: it has no notebook or script of the course."),
        "eve": (
            "0",
            "unchecked",
            "Not checked: its ZIP cannot be read. BadZipFile: File is not a zip file",
        ),
        "fay": ("1", "passed", ""),
    }
    assert rows["damaged"]["first_failure"] == "chat: File damaged"
    assert "crashes the kernel. It starts with 'import os'" in rows["crash"]["feedback"]
    assert not list(ada.paths[0].rglob("left.txt"))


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
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    row = Grader(TRACK, 1, 1).grade(hand_in(course, tmp_path / "ada", CHAT))
    assert row["note"].startswith("Not checked: it is over")


def test_the_wrong_folder_is_explained(course, tmp_path):
    assert "is one course folder" in workshop("grade", course).stderr
    assert workshop("grade", tmp_path / "nowhere").returncode == 2


def test_on_a_mac_memory_still_counts():
    def denied():
        raise psutil.AccessDenied

    process = SimpleNamespace(memory_full_info=denied, memory_info=lambda: SimpleNamespace(rss=7))
    assert grading._memory(process) == 7


def test_files_are_grouped_by_student_as_platforms_name_them(tmp_path):
    students = {
        "byronada_41": ["byronada_41_900_warranty.py", "byronada_LATE_41_912_core_mcp-1.ipynb"],
        "byronada_77": ["byronada_77_901_warranty.py"],
        "Zoë Li_5": ["Zoë Li_5_assignsubmission_file_work.zip"],
        "Week 2_bob": [
            "Week 2_bob_attempt_2026-03-01-10-00-00.txt",
            "Week 2_bob_attempt_2026-03-01-10-00-00_x.py",
        ],
        "Cyd Ray": ["Cyd Ray - core_a2a (2).ipynb", "Cyd Ray.zip", "warranty - Cyd Ray.py.txt"],
        "essay.pdf": ["essay.pdf"],
        "warranty.py": ["warranty.py"],
    }
    for name in [".DS_Store", *(name for names in students.values() for name in names)]:
        (tmp_path / name).touch()
    assert {one.name: {path.name for path in one.paths} for one in hand_ins(tmp_path)} == {
        student: set(names) for student, names in students.items()
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


WARRANTY = "modules/assignment/warranty.py"
SCRIPT = "def add_tools(mcp, db): ..."


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("warranty.py", SCRIPT, WARRANTY),
        ("final answer.py", SCRIPT, WARRANTY),
        ("Warranty (1).PY.txt", SCRIPT, WARRANTY),
        ("Untitled.ipynb", '"chat = check(chat)"', CORE),
        ("01_agent_loop/core_agent_loop.ipynb", "{}", CORE),
        ("my course/" + WARRANTY, SCRIPT, WARRANTY),
        (CORE, "{}", CORE),
    ],
)
@pytest.mark.parametrize("packing", ["folder", "zip", "windows zip", "zip in a folder"])
def test_work_is_found_however_it_is_packed(tmp_path, name, content, place, packing):
    files = {name: content, f"__MACOSX/{name}": "junk"}
    (source := tmp_path / "ada").mkdir()
    if packing == "folder":
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(content)
    elif packing == "zip in a folder":
        zipped(source / "work.zip", files)
    else:
        slash = "/" if packing == "zip" else "\\"
        source = zipped(tmp_path / "ada.zip", {n.replace("/", slash): c for n, c in files.items()})
    assert unpacking.unpack(HandIn("ada", [source]), tmp_path / "course") == []
    assert (tmp_path / "course" / place).read_text() == content
    assert (tmp_path / "course/modules/05_mcp/math_server.py").exists()


def test_the_later_version_is_checked_and_a_stranger_is_named(tmp_path):
    files = {"warranty (1).py": "second", "warranty.py": "first", "notes.py": ""}
    notes = unpacking.unpack(
        HandIn("ada", [zipped(tmp_path / "a.zip", files)]), tmp_path / "course"
    )
    assert (tmp_path / "course" / WARRANTY).read_text() == "second"
    assert notes == [
        "notes.py is none of the course's exercises.",
        "warranty (1).py was checked in place of warranty.py.",
    ]


@pytest.mark.parametrize(
    ("name", "size", "said"),
    [
        ("modules/assignment/../../../out.py", 1, "leads out"),
        ("modules\\assignment\\..\\..\\..\\out.py", 1, "leads out"),
        ("C:/out.py", 1, "leads out"),
        (WARRANTY, 200_000, "it is over"),
        ("warranty.py", 200_000, "it is over"),
    ],
    ids=["dots", "backslashes", "drive", "large course", "large script"],
)
def test_a_zip_stays_in_its_folder_and_under_the_limit(tmp_path, monkeypatch, name, size, said):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 100_000)
    source = zipped(tmp_path / "ada.zip", {name: "#" * size})
    with pytest.raises(WorkshopError, match=said):
        unpacking.unpack(HandIn("ada", [source]), tmp_path / "course")
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ("{}\nexit()", "calls exit()"),
        ("def run_tool_call(call, tools):\n    __import__('os')._exit(1)", "crashes the kernel"),
        ("{}\n)", "SyntaxError"),
    ],
    ids=["exit", "crash", "syntax"],
)
def test_one_bad_cell_costs_only_its_own_exercise(course, bad, said):
    for exercise in TRACK.exercises:  # run_agent calls run_tool_call
        code = exercise.solution
        write_answer(
            course, exercise.id, bad.format(code) if exercise.id == "run_tool_call" else code
        )
    row = Grader(TRACK, 900, 4000).grade(HandIn("ada", [course / CORE]))
    assert [row[exercise.id] for exercise in TRACK.exercises] == ["passed", "failed", "passed"]
    assert said in row["feedback"]


def test_the_marks_are_saved_or_else_printed(tmp_path):
    (tmp_path / "in/Zoë").mkdir(parents=True)
    assert workshop("grade", tmp_path / "in", "--output", tmp_path / "marks.csv").stdout == ""
    assert list(rows_of((tmp_path / "marks.csv").read_text("utf-8"))) == ["Zoë"]
    failed = workshop("grade", tmp_path / "in", "--output", tmp_path / "nowhere/marks.csv")
    assert (failed.returncode, list(rows_of(failed.stdout))) == (1, ["Zoë"])
