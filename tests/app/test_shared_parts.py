"""What the capstones share."""

import sqlite3
from contextlib import closing

import pytest

from workshop import WorkshopError, home, load_script, script
from workshop.app.serving import listen_on
from workshop.app.sqlite import open_database
from workshop.processes.ports import available_port, browser_url, listen
from workshop.settings import read_settings

SCHEMA = "CREATE TABLE IF NOT EXISTS things (name); INSERT INTO things VALUES ('first');"


def test_only_a_new_database_gets_the_schema(tmp_path):
    for _ in range(2):
        with open_database(tmp_path / "a.db", 3, SCHEMA) as database:
            assert database.execute("SELECT * FROM things").fetchall() == [("first",)]
            assert database.execute("PRAGMA user_version").fetchone() == (3,)


def test_a_newer_or_damaged_database_is_refused_and_untouched(tmp_path):
    newer, damaged = tmp_path / "newer.db", tmp_path / "damaged.db"
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 2")
    damaged.write_text("Not a database at all. " * 20)
    for path, message in [(newer, "A newer version wrote"), (damaged, "not a database")]:
        before = path.read_bytes()
        with pytest.raises(WorkshopError, match=message), open_database(path, 1, SCHEMA):
            pass
        assert path.read_bytes() == before


def test_a_truncated_database_is_refused(tmp_path):
    with open_database(path := tmp_path / "a.db", 1, SCHEMA):
        pass
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(WorkshopError, match="end of the file"), open_database(path, 1):
        pass


def test_the_callers_own_mistake_is_not_blamed_on_the_file(tmp_path):
    schema = "CREATE TABLE IF NOT EXISTS things (name NOT NULL);"
    with pytest.raises(sqlite3.IntegrityError), open_database(tmp_path / "a.db", 1, schema) as db:
        db.execute("INSERT INTO things VALUES (NULL)")


@pytest.mark.parametrize("missing", [100, 2000, 4096])
def test_truncated_notes_are_refused(missing):
    notes = load_script(script("05_mcp/notes_server.py"))
    for number in range(20):
        notes.save_note(f"note {number}")
    path = home() / "notes.db"
    path.write_bytes(kept := path.read_bytes()[:-missing])
    for use in (notes.list_notes, lambda: notes.save_note("more")):
        with pytest.raises((ValueError, sqlite3.DatabaseError), match="damaged|malformed"):
            use()
    assert path.read_bytes() == kept


def test_an_app_keeps_its_usual_port_unless_that_is_taken():
    usual = available_port()
    with listen_on("127.0.0.1", 0, usual) as first, listen_on("127.0.0.1", 0, usual) as second:
        assert first.getsockname()[1] == usual != second.getsockname()[1]


def test_a_taken_port():
    with listen() as taken:
        port = taken.getsockname()[1]
        with pytest.raises(WorkshopError, match=f"Port {port} is taken"):
            available_port(port=port)
    assert available_port(port=port) == port


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", "http://127.0.0.1:80"), ("::", "http://[::1]:80"), ("lab", "http://lab:80")],
)
def test_a_url_that_a_browser_can_open(host, url):
    assert browser_url(host, 80) == url


@pytest.mark.parametrize(("value", "on"), [(" On", True), ("1", True), ("off", False), ("", False)])
def test_a_switch(monkeypatch, value, on):
    monkeypatch.setenv("SWITCH", value)
    assert read_settings().is_on("SWITCH") is on
