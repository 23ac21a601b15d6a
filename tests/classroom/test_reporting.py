"""The learner's side: what is sent, when, and what a dead board costs."""

import ast
import json
import threading

import pytest
from langchain_core.messages import HumanMessage
from nbformat.v4 import new_code_cell, new_notebook
from support.classroom import CHAT, CORE, FORGETFUL_CHAT, http, results, send, write_answer
from support.processes import eventually, free_port, workshop
from support.stored import unpack

from workshop import WorkshopError, check, home, join_class, leave_class, show_progress
from workshop.classroom.roster import open_roster
from workshop.classroom.serving import serving_board
from workshop.classroom.tracks import current_track, whole_course
from workshop.course.execute import execute
from workshop.exercises import reporting
from workshop.exercises.catalogue import exercises
from workshop.exercises.results import read_progress
from workshop.exercises.verdict import verdicts_in
from workshop.paths import CAPSTONES, SOLUTIONS


def check_chat(code):
    names = {"HumanMessage": HumanMessage, "BaseChatModel": object, "check": check}
    exec(f"{code}\npassed = check(chat) is chat", names)
    return names["passed"]


def shows(board, status):
    return eventually(lambda: results(board)["Ada"]["chat"] == status)


@pytest.fixture
def sent(monkeypatch):
    bodies, ask = [], reporting.ask_board
    monkeypatch.setattr(reporting, "ask_board", lambda *a: bodies.append(a[-1]) or ask(*a))
    return bodies


def test_earlier_work_and_each_check_are_reported_until_leaving(board, sent, capsys):
    check_chat(FORGETFUL_CHAT)
    join_class("", name="")
    assert (sent, "never gets your code" in capsys.readouterr().out) == ([], True)
    join_class(f" {board['join'].removeprefix('http://').upper().replace('JOIN', 'join')}/ ", "Ada")
    assert "Does not add both messages to the history" in results(board)["Ada"]["first_failure"]
    assert current_track().title.startswith("Three hours")
    check_chat(CHAT)
    assert shows(board, "passed")
    leave_class()
    sent.clear(), check_chat(FORGETFUL_CHAT), reporting.send_report(home())
    assert (sent, current_track()) == ([], whole_course())
    join_class(board["join"], "Ada")
    assert [row["chat"] for row in results(board).values()] == ["failed"]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("return ['sk-secret']", "Returns the wrong type"),
        ("print('sk-secret')", "Returns None"),
        ("raise KeyError('sk-secret')", "Raises KeyError"),
        ("raise type('SecretError', (Exception,), {})('a secret in words')", "Raises an error"),
    ],
)
def test_no_code_or_value_is_sent(board, sent, body, kind):
    join_class(board["join"], "Ada")
    check_chat(f"def chat(model, history, text):\n    {body}")
    assert shows(board, "failed")
    assert "secret" not in json.dumps(sent).lower()
    assert set(sent[-1]["results"]["chat"]) == {"status", "kind", "seconds"}
    assert sent[-1]["results"]["chat"]["kind"] == kind


def test_no_check_puts_a_value_in_a_kind():
    files = [*SOLUTIONS.glob("*/checks/*.py"), *CAPSTONES.glob("*/solution/checks/*.py")]
    kinds = [
        keyword.value
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith(("require", "Wrong"))
        for keyword in node.keywords
        if keyword.arg == "kind"
    ]
    assert {type(kind) for kind in kinds} == {ast.Constant}


def test_the_last_releases_progress_and_class_open(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKSHOP_HOME", str(unpack("f664141", tmp_path) / ".workshop"))
    progress = read_progress(home())
    with open_roster(home() / "class.db") as roster:
        [ada] = roster.learners()
        assert roster.find(progress.membership.token) == ada.id
    for stored in (progress.results, ada.results):
        assert stored["chat"].kind.startswith("One call should add two messages")
        assert (stored["chat"].status, stored["executor.py"].status) == ("failed", "passed")


def test_failing_again_does_not_restart_the_clock():
    check_chat(FORGETFUL_CHAT)
    first = read_progress(home()).results["chat"]
    check_chat("def chat(*_): pass")
    again = read_progress(home()).results["chat"]
    assert (again.since, again.kind != first.kind) == (first.since, True)


def test_a_check_does_not_wait_for_the_board(board, monkeypatch):
    join_class(board["join"], "Ada")
    answering, ask = threading.Event(), reporting.ask_board
    monkeypatch.setattr(reporting, "ask_board", lambda *a: answering.wait(60) and ask(*a))
    assert not check_chat(FORGETFUL_CHAT) and check_chat(CHAT)
    assert results(board)["Ada"]["chat"] == "todo"
    answering.set()
    assert shows(board, "passed")


def test_progress_catches_up_by_itself_when_the_board_is_back(capsys):
    with serving_board(whole_course(), port=free_port()) as board:
        join_class(board["join"], "Ada")
    assert check_chat(CHAT)
    assert eventually(lambda: read_progress(home()).problem)
    show_progress()
    assert "The last report did not arrive" in capsys.readouterr().out
    with serving_board(whole_course()):
        assert shows(board, "passed")
        assert eventually(lambda: not read_progress(home()).problem)


def test_a_removed_learner_is_told(board):
    join_class(board["join"], "Ada")
    http.delete(f"{board['board']}/1")
    assert check_chat(CHAT)
    assert eventually(lambda: "Join it again" in read_progress(home()).problem)


def test_a_failed_join_says_why_and_stores_nothing(board):
    for address, name, said in [
        (board["board"], "Ada", "not a join address"),
        (board["join"] + "x", "Ada", "Check each character"),
        (board["join"], " ", "Give a name"),
        (f"127.0.0.1:{free_port()}/join/abcd", "Ada", "same network"),
        ("127.0.0.1:99999999/join/abcd", "Ada", "same network"),
    ]:
        with pytest.raises(WorkshopError, match=said):
            join_class(address, name)
    assert (read_progress(home()).membership, results(board)) == (None, {})


def test_a_damaged_record_never_fails_a_check():
    (home() / "progress.db").write_text("not a database")
    assert check_chat(CHAT) and current_track() == whole_course()


def test_a_finished_notebook_is_not_progress(monkeypatch):
    monkeypatch.chdir(exercises()["chat"].lesson.parent)
    assert check_chat(CHAT) and read_progress(home()).results == {}


def test_the_welcome_page_names_the_next_exercise(monkeypatch, capsys):
    monkeypatch.setenv("WORKSHOP_TRACK", "90-minutes")
    check_chat(CHAT), show_progress()
    assert "1 of 6 exercises passed. Next: run_tool_call." in capsys.readouterr().out


@pytest.mark.slow
def test_in_a_terminal(board, course):
    assert "never gets your code" in workshop("join", board["join"], "--name", "Ada").stdout
    write_answer(course, "chat", f'{CHAT}\nworkshop.join_class("{board["join"]}", name="Ada")')
    assert "1 of 9 exercises passed" in workshop("check").stdout
    assert shows(board, "passed") and list(results(board)) == ["Ada"]
    workshop("reset", "01")
    assert shows(board, "todo")
    assert "You have left" in workshop("leave").stdout


def test_a_numbered_learner_who_leaves_and_joins_again_keeps_their_row(board):
    send("POST", board, "another", name="Ada")
    for _ in range(2):
        join_class(board["join"], "Ada"), leave_class()
    assert list(results(board)) == ["Ada", "Ada (2)"]


@pytest.mark.processes
def test_a_pass_that_is_not_saved_yet_outlasts_the_check_command(course):
    def recorded():
        return read_progress(home()).results["chat"].status

    assert check_chat(CHAT)
    assert "not saved since: chat." in workshop("check", "01").stdout and recorded() == "passed"
    (course / CORE).touch()
    assert "not saved" not in workshop("check", "01").stdout and recorded() == "todo"


@pytest.mark.processes
def test_after_a_syntax_error_the_older_function_does_not_pass(tmp_path):
    first = "from workshop import check, setup\nsetup()\nBaseChatModel = object"
    first += "\nfrom langchain_core.messages import HumanMessage"
    checked = "chat = check(chat)"
    cells = [first, CHAT, checked, f"{CHAT}\n)", checked, checked, f"{CHAT}\n1 / 0", checked]
    notebook = execute(new_notebook(cells=list(map(new_code_cell, cells))), tmp_path)
    kinds = [verdict.kind or verdict.status for verdict in verdicts_in(notebook)]
    assert kinds == ["passed", "Raises SyntaxError", "Raises SyntaxError", "passed"]
