"""The board, as learners' programs and an instructor's browser use it."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
from support.classroom import http, join, report, results, send
from support.processes import free_port

from workshop import WorkshopError, home
from workshop.classroom import board as board_app
from workshop.classroom import roster, serving
from workshop.classroom.serving import serving_board
from workshop.classroom.tracks import current_track, whole_course
from workshop.processes.ports import listen

SEND_ALL = "The model did not get the earlier messages. Send all of history."


def failed(kind=SEND_ALL, seconds=0):
    return {"status": "failed", "kind": kind, "seconds": seconds}


def text_of(url):
    return " ".join(re.sub(r"<[^>]*>", " ", http.get(url).text.partition("<main>")[2]).split())


def test_200_learners_at_once_are_all_counted(board):
    def learner(number):
        who = f"learner {number}"
        answers = [join(board, who), report(board, who, 1, chat=failed())]
        answers += [report(board, who, 2, chat="passed")] if number % 4 else []
        return {answer.status_code for answer in answers}

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(learner, range(200))) == [{200}] * 200
    expected = {f"learner {n}": "passed" if n % 4 else "failed" for n in range(200)}
    assert {name: row["chat"] for name, row in results(board).items()} == expected
    assert "chat 150 of 200 passed" in text_of(board["projector"])
    assert f"Commonest failure (50): {SEND_ALL}" in text_of(board["board"])


def test_the_longest_stuck_come_first_and_the_projector_has_no_names(board):
    for who, result in [("Ada", failed(seconds=130)), ("Bob", failed("Raises KeyError", 610))]:
        join(board, who), report(board, who, chat=result)
    join(board, "Cyd"), report(board, "Cyd", chat=failed(seconds=5), no_such_exercise="passed")
    stuck = f"Bob 10 min Ada 2 min Cyd under 1 min Commonest failure (2): {SEND_ALL}"
    assert stuck in text_of(board["board"])
    assert not re.search("Ada|Bob|Cyd", http.get(board["projector"]).text)
    assert "describe_tool" not in text_of(board["board"])  # not on this track


def test_only_the_courses_own_words_reach_the_projector(board):
    join(board, "Ada"), report(board, "Ada", chat=failed("<i>Bob</i> copies"))
    assert "Bob" not in http.get(board["projector"]).text
    assert "&lt;i&gt;Bob&lt;/i&gt; copies" in text_of(board["board"])


def test_each_secret_opens_only_its_own_address(board):
    join(board, "Ada")
    secrets = {name: url.rpartition("/")[2].removesuffix(".csv") for name, url in board.items()}
    for name, url in board.items():
        for other, secret in secrets.items():
            answer = http.get(url.replace(secrets[name], secret))
            assert answer.status_code == (200 if other == name else 404)
    for public in ("join", "projector"):
        page = http.get(board[public]).text
        assert not [word for word in ("Ada", secrets["board"], secrets["results"]) if word in page]


def test_one_learner_cannot_overwrite_another(board):
    join(board, "first", "Ada"), report(board, "first", chat="passed")
    assert join(board, "second", " ada\u200b ").json()["name"] == "ada (2)"
    report(board, "second", 9, chat=failed())
    assert report(board, "Ada", 9, chat=failed()).status_code == 403
    assert {n: row["chat"] for n, row in results(board).items()} == {
        "Ada": "passed",
        "ada (2)": "failed",
    }


def test_a_late_report_and_a_second_join_change_nothing(board):
    (
        join(board, "Ada"),
        report(board, "Ada", 2, chat="passed"),
        report(board, "Ada", 1, chat=failed()),
    )
    join(board, "Ada")
    assert [row["chat"] for row in results(board).values()] == ["passed"]


def test_names_stay_text(board):
    for number, name in enumerate(["=1+1", "<img src=x>", 'Zoë, "Z"; 李']):
        join(board, str(number), name)
    assert set(results(board)) == {"'=1+1", "<img src=x>", 'Zoë, "Z"; 李'}
    assert "<img" not in http.get(board["board"]).text


@pytest.mark.parametrize(
    "name", ["", "  ", "x" * 61, "a\x1b[2Jb", "a\0", 7, "\u200b", "\u3164", "\u200d\u2800"]
)
def test_a_bad_name_is_refused(board, name):
    assert (join(board, "Ada", name).status_code, results(board)) == (400, {})


def test_a_bad_report_is_refused_and_loses_nothing(board):
    join(board, "Ada"), report(board, "Ada", chat="passed")
    assert report(board, "Ada", 2, chat="brilliant").status_code == 400
    assert report(board, "Ada", 2**70, chat="todo").status_code == 400
    assert report(board, "Ada", 2, chat=failed("x" * 200_000)).status_code == 413
    assert "needs an update" in send("PUT", board, "Ada", format=2).text
    assert http.put(board["join"], content=b"{").status_code == 401
    assert results(board)["Ada"]["chat"] == "passed"


def test_past_its_size_or_rate_it_refuses(board, monkeypatch):
    monkeypatch.setattr(roster, "MAX_LEARNERS", 2)
    monkeypatch.setattr(board_app, "WINDOW_SECONDS", 3600)
    assert [join(board, who).status_code for who in "ABC"] == [200, 200, 403]
    statuses = [report(board, "A").status_code for _ in range(board_app.MAX_REQUESTS + 1)]
    assert statuses == [200] * board_app.MAX_REQUESTS + [429]
    assert report(board, "B").status_code == 200
    http.delete(f"{board['board']}/1")
    assert (join(board, "C").status_code, list(results(board))) == (200, ["B", "C"])


def test_a_restart_keeps_the_class_and_its_addresses_and_new_puts_it_aside():
    with serving_board(whole_course(), port=(port := free_port())) as first:
        join(first, "Ada"), report(first, "Ada", chat="passed")
        with pytest.raises(WorkshopError, match="already running"), serving_board(whole_course()):
            pass
    with (
        listen(port=port),
        pytest.raises(WorkshopError, match="taken"),
        serving_board(whole_course()),
    ):
        pass
    with serving_board(whole_course()) as again:
        assert (again, results(again)["Ada"]["chat"]) == (first, "passed")
    with serving_board(whole_course(), port=port, new=True) as new:
        assert (results(new), report(first, "Ada").status_code) == ({}, 404)
    assert len(list(home().glob("class_until_*.db"))) == 1


def test_it_listens_on_loopback_and_goes_by_its_own_names(board):
    assert urlsplit(board["join"]).hostname == "127.0.0.1"
    with pytest.raises(httpx.ConnectError):
        http.get(board["join"].replace("127.0.0.1", "127.0.0.2"), timeout=httpx.Timeout(5))
    assert http.get(board["board"], headers={"Host": "other.example"}).status_code == 403


def test_behind_a_proxy_only_the_join_address_is_public():
    with serving_board(
        whole_course(), port=free_port(), public_url="https://class.example/"
    ) as board:
        assert board["join"].startswith("https://class.example/join/")
        page = http.get(board["projector"], headers={"Host": "class.example"})
        assert board["join"] in page.text


def test_the_rooms_address_comes_before_a_containers(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker": "172.17.0.1", "off": "10.0.0.9", "wifi": "192.168.1.20"}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=a)] for name, a in cards.items()
    }
    monkeypatch.setattr(serving.psutil, "net_if_addrs", lambda: entries)
    stats = {name: SimpleNamespace(isup=name != "off") for name in cards}
    monkeypatch.setattr(serving.psutil, "net_if_stats", lambda: stats)
    assert serving.network_addresses() == ["192.168.1.20", "172.17.0.1"]


def test_a_restart_keeps_the_track_unless_another_is_given():
    port, three_hours = free_port(), current_track("three-hours")
    for given, expected in [(three_hours, three_hours), (None, three_hours), (whole_course(),) * 2]:
        with serving_board(given, port=port) as board:
            assert join(board, "Ada").json()["track"] == expected.as_json()
