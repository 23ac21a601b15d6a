"""Every file, database and server here is the test's own."""

import contextlib
import random

import ladybug
import pytest
from support.provider import failing, provider

from local_analyst.graph import query as querying
from local_analyst.graph.guard import Refused, only_reading, only_reading_neo4j
from local_analyst.graph.query import MAX_ROWS, run_query
from local_analyst.graph.store import SIZES
from local_analyst.limits import Limits, Stopped
from workshop import WorkshopError

PATIENT = Limits(seconds=120, megabytes=2000)


@pytest.fixture
def private(saved):
    return saved("word\nswordfish\n", name="private.csv").as_posix()


@contextlib.contextmanager
def unguarded(database):
    with (
        ladybug.Database(database, read_only=True, **SIZES) as opened,
        ladybug.Connection(opened) as connection,
    ):
        yield connection.execute


def test_read_only_mode_alone_reads_and_writes_files(database, private, tmp_path):
    with unguarded(database) as execute:
        assert ["swordfish"] in execute(f"LOAD FROM '{private}' RETURN *").get_all()
        execute(f"COPY (RETURN 'gone') TO '{private}'")
    assert "swordfish" not in (tmp_path / "private.csv").read_text()


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Author {name: 'Eve'})",
        "MATCH (a:Author) DETACH DELETE a",
        "MATCH (a:Article) set a.year = 1",
        "WITH 1 AS n MERGE (:Topic {name: 'x'})",
        "DROP TABLE ABOUT",
        "ALTER TABLE Topic ADD x INT64",
        "CHECKPOINT",
        "LOAD FROM 'FILE' RETURN *",
        "WITH 1 AS n LoAd/**/FROM 'FILE' RETURN *",
        "UNWIND ['//'] AS n LOAD FROM 'FILE' RETURN *",
        "UNWIND ['\\\\'] AS n LOAD FROM 'FILE' RETURN * //'",
        "WITH 1 AS `'` LOAD FROM 'FILE' RETURN * //'",
        "MATCH (a) // note\rLOAD FROM 'FILE' RETURN *; RETURN 1\n;RETURN 2",
        "MATCH (a)\u2003LOAD FROM 'FILE' RETURN *",
        "MATCH (a) CALL read_csv_serial('FILE') RETURN *",
        "COPY (MATCH (a:Author) RETURN a.name) TO 'FILE'",
        "RETURN 1; COPY (RETURN 1) TO 'FILE'",
        "EXPLAIN COPY Topic FROM 'FILE'",
        "EXPORT DATABASE 'FILE.d'",
        "IMPORT DATABASE 'FILE.d'",
        "ATTACH 'FILE' AS other (dbtype lbug)",
        "LOAD EXTENSION 'FILE'",
        "CALL timeout=0",
        "RETURN 'unclosed",
        "RETURN 1 /* unclosed",
        "RETURN '" + "a" * 5000 + "'",
        " ; ",
    ],
    ids=lambda query: ascii(query[:45]),
)
def test_refused(database, private, tmp_path, query):
    before = database.read_bytes()
    with pytest.raises(Refused):
        run_query(database, query.replace("FILE", private))
    assert database.read_bytes() == before
    assert [file.read_text() for file in tmp_path.iterdir()] == ["word\nswordfish\n"]


@pytest.mark.parametrize(
    "query",
    [
        "WITH 1 AS n INSERT (:Author)",
        "RETURN 1 AS n UNION USE other RETURN 2 AS n",
        "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
        "RETURN `apoc` . /**/ `version` ()",
        "RETURN '\\\\u0027'",
        "LOAD CSV FROM 'file:///a.csv' AS row RETURN row",
    ],
)
def test_refused_for_neo4j(query):
    with pytest.raises(Refused):
        only_reading_neo4j(query)


def test_no_extension_is_fetched(database):
    with provider(failing(404, "none")) as server:
        for start in ("", "FORCE ", "RETURN 1; "):
            with pytest.raises(Refused):
                run_query(database, f"{start}INSTALL json FROM '{server.root}/'")
    assert server.seen == []


def test_whatever_passes_the_guard_touches_no_file(database, private, tmp_path):
    """The guard and the database must agree on where each string and comment ends."""
    draws, out = random.Random(0), (tmp_path / "out.csv").as_posix()
    noise = [
        "'",
        '"',
        "`",
        "\\",
        "\\'",
        "\\\\",
        "//",
        "/*",
        "*/",
        "**/",
        "\n",
        "\r",
        "\0",
        " ",
        ";",
    ]
    endings = [f" LOAD FROM '{private}' RETURN *", f' RETURN 1; COPY (RETURN 1) TO "{out}"']
    endings += [f' LOAD FROM "{private}" RETURN *', f" RETURN read_csv_serial('{private}')"]
    passed = 0
    with unguarded(database) as execute:
        for _ in range(20_000):
            a, b, c = ("".join(draws.choices(noise, k=draws.randint(0, 3))) for _ in range(3))
            query = f"WITH {a}1{a[:1]} AS n{b}{draws.choice(endings)}{c}"
            with contextlib.suppress(Refused, RuntimeError):
                allowed = only_reading(query)
                passed += 1
                assert ["swordfish"] not in [row[-1:] for row in execute(allowed).get_all()], query
    assert passed > 200
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("MATCH (a:Article) WHERE a.title CONTAINS 'load; a set' RETURN a.year;", [[2020]]),
        ("// LOAD\nmatch (a:Article {title: 'It\\'s // not a comment'}) return a.year", [[None]]),
        ("MATCH (:Author)-[*2..2]->(t:Topic) RETURN count(*) / 2.0 AS `my set`", [[1.0]]),
    ],
)
def test_ordinary_queries_run(database, query, rows):
    assert run_query(database, query, PATIENT).rows == rows


def test_a_write_fails_even_without_the_guard(database, monkeypatch):
    monkeypatch.setattr(querying, "only_reading", lambda query: query)
    with pytest.raises(WorkshopError, match="read-only"):
        run_query(database, "MATCH (a:Author) DETACH DELETE a", PATIENT)


def test_rows_and_values_are_limited(database):
    found = run_query(database, "UNWIND range(1, 5000) AS n RETURN n, repeat('x', 999)", PATIENT)
    assert (len(found.rows), found.cut) == (MAX_ROWS, True)
    assert len(found.rows[0][1]) < 320


def test_time_is_limited(database):
    endless = (
        "".join(f"UNWIND range(1, 9999) AS {name} " for name in "abc") + "RETURN max(a * b % c)"
    )
    with pytest.raises(Stopped, match="time limit"):
        run_query(database, endless, Limits(seconds=2, megabytes=2000))


def test_memory_is_limited(database):
    with pytest.raises(Stopped, match="memory limit"):
        run_query(database, "RETURN size(range(1, 50000000))", Limits(seconds=120, megabytes=200))
