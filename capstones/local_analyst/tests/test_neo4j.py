"""Against a real Neo4j server, which these tests download and start on loopback."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import neo4j
import pytest
from platformdirs import user_cache_path
from support.processes import eventually, free_port, one_json_line, running

from local_analyst import scripted
from local_analyst.conversation import Conversation, new_thread
from local_analyst.graph import neo4j_store
from local_analyst.graph.agent import ask_graph
from local_analyst.graph.articles import Article, read_articles
from local_analyst.graph.choice import LadybugGraph, neo4j_graph
from local_analyst.graph.query import MAX_ROWS
from local_analyst.graph.store import build_graph
from local_analyst.paths import SAMPLE_ARTICLES
from local_analyst.privacy import what_leaves
from local_analyst.toolbox import open_tools
from workshop import WorkshopError, call
from workshop.exercises import WatchedModel

pytestmark = [pytest.mark.neo4j, pytest.mark.xdist_group("neo4j")]

HERE = Path(__file__).parent
PASSWORD = "made-up-for-tests"
CONFIG = """
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=64m
db.tx_log.preallocate=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
"""
FILMS = """CREATE (a:Person {name: 'Ann', born: date('1980-02-03')}), (s:Show {name: 'Dune', `set`: 3}),
    (a)-[:ACTED_IN {roles: ['Lead']}]->(s), (:`Café chain` {name: 'Bean'}), (:`a``b`)"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    jars, home, port = (
        user_cache_path("agent-workshop") / "neo4j",
        tmp_path_factory.mktemp("n"),
        free_port(),
    )
    download = ["mvn", "-q", "-B", "-f", HERE / "neo4j_pom.xml", "dependency:copy-dependencies"]
    subprocess.run([*download, f"-DoutputDirectory={jars}"], check=True)
    (home / "neo4j.conf").write_text(CONFIG.format(port=port))
    java = ["java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-cp", jars / "*"]
    java += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={home}", f"--config-dir={home}"]
    uri = f"bolt://127.0.0.1:{port}"

    def change_the_first_password():
        try:
            with neo4j.GraphDatabase.driver(uri, auth=("neo4j", "neo4j")) as driver:
                change = f"ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO '{PASSWORD}'"
                return driver.session(database="system").run(change).consume()
        except neo4j.exceptions.ServiceUnavailable:
            return None

    with running(java, cwd=home):
        assert eventually(change_the_first_password, 400)
        with neo4j.GraphDatabase.driver(uri, auth=("neo4j", PASSWORD)) as driver:
            assert driver.get_server_info().agent.startswith("Neo4j/5.26")
            yield uri, driver


@pytest.fixture
def admin(server):
    """Runs any query, on a database that starts empty."""
    server[1].execute_query("MATCH (n) DETACH DELETE n")
    return lambda query: [list(row) for row in server[1].execute_query(query).records]


@pytest.fixture
def graph(server, admin, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", server[0])
    monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
    monkeypatch.setenv("ANALYST_QUERY_SECONDS", "120")
    return neo4j_graph()


def command(*args):
    analyst = [sys.executable, "-c", "from local_analyst.cli import main; main()"]
    return subprocess.run([*analyst, *args], capture_output=True, encoding="utf-8")


def test_both_stores_give_the_same_rows(graph, close_pairs):
    assert "Added 60 articles" in command("load", "--sample").stdout
    ladybug = LadybugGraph(build_graph(read_articles(SAMPLE_ARTICLES)[0]))
    assert graph.run(scripted.BREADTH) == ladybug.run(scripted.BREADTH)
    assert sorted(one_json_line(command("cypher", scripted.PAIRS, "--json"))["rows"]) == close_pairs


def test_the_lessons_cell_prints_what_its_prose_says(graph, capsys):
    graph.load(read_articles(SAMPLE_ARTICLES)[0])
    lesson = (HERE.parent / "solution/local_analyst.md").read_text("utf-8")
    scope = {
        "database": build_graph(read_articles(SAMPLE_ARTICLES)[0]),
        "WorkshopError": WorkshopError,
    }
    scope["good"] = re.search(r'^good = """(.*?)"""', lesson, re.S | re.M)[1]
    for cell in re.findall(r"```python\n(.*?)```", lesson, re.S):
        if "def coauthors_query" in cell or "neo4j_graph()" in cell:
            exec(cell, scope)
    outcomes = [line.split(maxsplit=1)[1] for line in capsys.readouterr().out.splitlines()]
    assert outcomes[0] == outcomes[1] != "[]" and outcomes[2] == outcomes[3] != "[]"
    assert "title" in outcomes[4] and outcomes[5] == "[[None]]"


def test_loading_adds_what_is_missing_and_changes_nothing(graph, admin, monkeypatch):
    monkeypatch.setattr(neo4j_store, "BATCH_SIZE", 2)
    admin("CREATE (:Author {name: 'Ann', desk: 4})-[:OWNS]->(:Article {title: 'One', doi: 'x'})")
    odd = "O'Hara \"}) DETACH DELETE a //"
    articles = [Article("One", None, ["Ann"]), Article("One", 2020, [odd], ["Bees"])]
    articles.append(Article("Two", None, ["Ann", odd]))
    assert [graph.load(articles), graph.load(articles)] == [2, 0]
    assert admin("MATCH (n) RETURN count(n)") == [[6]]
    edges = "MATCH (a:Author)-[e]->(b) RETURN a.name, a.desk, type(e), b.title, b.year, b.doi"
    assert sorted(admin(edges), key=str) == sorted(
        [
            ["Ann", 4, "OWNS", "One", None, "x"],
            ["Ann", 4, "WROTE", "One", None, "x"],
            ["Ann", 4, "WROTE", "Two", None, None],
            [odd, None, "WROTE", "One", 2020, None],
            [odd, None, "WROTE", "Two", None, None],
        ],
        key=str,
    )


def test_the_agent_reads_somebodys_own_graph_and_repairs_a_wrong_name(graph, admin):
    admin(FILMS)
    right = "MATCH (p:Person)-->(s:`Show`) RETURN p.born, s.`set`, date.truncate('year', p.born), s"
    queries = ["MATCH (p:Persn) RETURN count(p)", right]
    watched = WatchedModel([*(call("run_cypher", query=query) for query in queries), "Ann."])
    report = ask_graph(watched.model, graph, "Who acts?", "scripted")
    for line in [
        "The database is Neo4j",
        "(:Person {born: DATE, name: STRING})  such as ['Ann']",
        "(:Person)-[:ACTED_IN {roles: LIST<STRING>}]->(:`Show`)",
        "(:`Café chain` {name: STRING})",
    ]:
        assert line in watched.sent("system")[0]
    assert watched.sent("tool")[0].startswith("Error") and "Persn" in watched.sent("tool")[0]
    [born, number, year, node] = report.evidence[-1].content[1]
    assert (born, number, year) == ("1980-02-03", 3, "1980-01-01") and "Dune" in node
    assert graph.run("MATCH (c:`Café chain`) RETURN c.name").rows == [["Bean"]]


def test_a_write_fails_even_without_the_guard(graph, admin, monkeypatch):
    admin(FILMS)
    with pytest.raises(WorkshopError, match="DELETE is not allowed"):
        graph.run("MATCH (n) DETACH DELETE n")
    monkeypatch.setattr(neo4j_store, "only_reading_neo4j", str)
    with pytest.raises(WorkshopError, match="read access mode"):
        graph.run("MATCH (n) DETACH DELETE n")
    assert admin("MATCH (n) RETURN count(n)") == [[4]]


def test_rows_and_time_are_limited(graph, monkeypatch):
    endless = "".join(f"UNWIND range(1, 9999) AS {name} " for name in "abc")
    found = graph.run(f"{endless} RETURN a, b, c")
    assert (len(found.rows), found.cut) == (MAX_ROWS, True)
    monkeypatch.setenv("ANALYST_QUERY_SECONDS", "2")
    with pytest.raises(WorkshopError, match="time limit of 2 s"):
        graph.run(f"{endless} RETURN max(a * b % c)")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"password": "wrong"}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"password": None}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"database": "other"}, "other"),
        ({"uri": "http://127.0.0.1:{port}"}, "should look like bolt://"),
        ({"uri": "127.0.0.1:{port}"}, "should look like bolt://"),
        ({"uri": "bolt://127.0.0.1:{port}"}, "No Neo4j server answers"),
        ({}, "is empty"),
    ],
)
def test_a_wrong_setting_is_named(graph, change, said):
    change = {key: value and value.format(port=free_port()) for key, value in change.items()}
    with pytest.raises(WorkshopError, match=said):
        replace(graph, **change).schema()


async def test_the_app_loads_only_what_is_uploaded(graph, admin, saved, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", graph.uri.replace("bolt", "neo4j"))
    chat, [pairs, _] = Conversation(await open_tools(), new_thread()), scripted.GRAPH_QUESTIONS
    assert "is empty" in (await chat.ask(pairs)).messages[-1].text
    rows = "".join(f"Paper {n},Ann; Bo\n" for n in range(5))
    now = await chat.attach(saved(f"title,authors\n{rows}"), "articles")
    assert "Added 5 articles to Neo4j" in now.messages[-1].text
    assert "Ann and Bo (5)" in (await chat.ask(pairs)).messages[-1].text
    assert admin("MATCH (n) RETURN count(n)") == [[7]]

    assert what_leaves().startswith("Nothing")
    monkeypatch.setenv("NEO4J_URI", "neo4j+s://graph.example")
    assert "your Neo4j server" in what_leaves()
