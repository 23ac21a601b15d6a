import subprocess
import sys

import pytest

from local_analyst.graph.agent import ask_graph
from local_analyst.graph.articles import Article, read_articles
from local_analyst.graph.choice import LadybugGraph, graph_for
from local_analyst.graph.patterns import against_schema
from local_analyst.graph.query import run_query
from local_analyst.graph.store import read_schema
from workshop import WorkshopError, call, scripted
from workshop.exercises import WatchedModel

CLEAN = "title,year,authors,topics\nOne,2020,Inés Kowal; Bo Li,Bees; Soil\nTwo,,Bo Li,Bees\n"
EXPECTED = [
    Article("One", 2020, ["Inés Kowal", "Bo Li"], ["Bees", "Soil"]),
    Article("Two", None, ["Bo Li"], ["Bees"]),
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "My list\n\n" + CLEAN.replace("title", "Title ").replace("topics", "Keywords") + ",,,\n",
        'title;year;authors;topics\nOne;2020,0;"Inés Kowal; Bo Li";Bees, Soil\nTwo;;Bo Li;Bees\n',
        CLEAN.replace("Kowal; ", "Kowal and "),
        CLEAN.replace("Kowal; ", "Kowal & "),
        CLEAN + "\nExported on 1 May\n",
        CLEAN.replace(",Bo Li,Bees\n", ",bo  li,bees.\n"),
        "title,year,author,topic\nOne,2020,Inés Kowal,Bees\nOne,2020,Bo Li,Soil\nTwo,,Bo Li,Bees\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_articles_as_people_save_them(saved, text, encoding):
    assert read_articles(saved(text, encoding))[0] == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,authors\nOne,Bo\n", "no column 'title'"),
        ('title,authors\nOne,"Ann Lee, Bo Li"\n', "semicolon between authors"),
        ("title,authors,year\nOne,Bo,soon\n", "four digits"),
        ("title,authors\nOne,Bo\n,Cy\n", "has no title"),
    ],
)
def test_bad_lists_name_the_cause(saved, text, cause):
    with pytest.raises(WorkshopError, match=cause):
        read_articles(saved(text))


def test_full_width_letters_make_no_second_topic(saved):
    assert read_articles(saved(CLEAN.replace("Li,Bees\n", "Li,Ｂｅｅｓ\n")))[0] == EXPECTED


@pytest.mark.parametrize("names", ["Ann Lee, Cy Dow", "Ann Lee and Cy Dow"])
def test_a_second_way_of_listing_authors_is_noted(saved, names):
    assert read_articles(saved(CLEAN))[1] == []
    [note] = read_articles(saved(f'{CLEAN}Three,,"{names}",\n'))[1]
    assert f"{names!r} counts as one author" in note


def test_a_name_stays_text(saved):
    name = "O'Hara, \\\"}) DELETE a //"
    file = saved('title,authors\nOne,"{}; Bo"\n'.format(name.replace('"', '""')))
    found = run_query(graph_for(file).path, "MATCH (a:Author) RETURN a.name ORDER BY a.name")
    assert found.rows == [["Bo"], [name]]


def test_the_agent_sees_the_schema_and_fixes_its_query(database):
    queries = [
        "MATCH (a:Author) RETURN a.age",
        "MATCH (a) DELETE a",
        "MATCH (a:Author) RETURN count(a)",
    ]
    watched = WatchedModel([*(call("run_cypher", query=query) for query in queries), "Two."])
    report = ask_graph(watched.model, LadybugGraph(database), "How many authors?", "scripted")
    assert "(:Author)-[:WROTE]->(:Article)" in watched.sent("system")[0]
    assert "The database is Ladybug" in watched.sent("system")[0]
    missing, refused, _ = watched.sent("tool")
    assert "property age" in missing and "DELETE is not allowed" in refused
    assert report.text == "Two."
    assert [item.content for item in report.evidence[::2]] == queries
    assert report.evidence[-1].content[1:] == [[2]]


@pytest.mark.parametrize(
    ("order", "rows"), [("", [1, 2, 3]), ("AS orders", [1, 2, 3]), ("order by n DESC", [3, 2, 1])]
)
def test_rows_are_in_the_same_order_in_every_run(database, order, rows):
    turns = [call("run_cypher", query=f"UNWIND [2, 3, 1] AS n RETURN n {order}"), "Three."]
    report = ask_graph(scripted(turns), LadybugGraph(database), "Which?", "scripted")
    assert report.evidence[-1].content[1:] == [[n] for n in rows]


@pytest.mark.parametrize(
    ("turn", "said"),
    [("There are 99.", "no query that ran"), (call("run_cypher", query="DROP"), "kept repeating")],
)
def test_no_answer_without_rows(database, turn, said):
    report = ask_graph(
        scripted([turn], repeat=True), LadybugGraph(database), "How many?", "scripted"
    )
    assert report.text.startswith("Error") and said in report.text


@pytest.mark.parametrize(
    ("query", "missing"),
    [
        ("MATCH (a:Article)-[:WROTE]->(b:Author) RETURN b.name", "(:Article)-[:WROTE]->(:Author)"),
        ("MATCH (a:Author)<-[w:WROTE]-() RETURN count(w)", "()-[:WROTE]->(:Author)"),
        (
            "MATCH (a:Author)-[:WROTE]->(b:Article) MATCH (b)-[:WROTE]->(c) RETURN max(b.year)",
            "(:Article)-[:WROTE]->()",
        ),
        ("MATCH (a:Author {name: 'Nobody'})-[:WROTE]->(b:Article) RETURN count(b)", None),
        ("MATCH (b:Article)-[:WROTE]-(a:Author) WHERE b.year = 1 RETURN a.name", None),
        ("MATCH (a:Author)-[:WROTE]->(b)<-[:WROTE]-(:Author) WHERE b.year = 1 RETURN a.name", None),
    ],
)
def test_an_edge_that_the_schema_lacks_is_an_error_and_not_an_empty_result(
    database, query, missing
):
    assert (said := against_schema(query, read_schema(database))) == (
        missing and f"The graph has no {missing}. It has (:Author)-[:WROTE]->(:Article)."
    )
    report = ask_graph(
        scripted([call("run_cypher", query=query), "None."]), LadybugGraph(database), "?", "x"
    )
    assert (report.text == "None.") == (said is None)


def in_a_new_process(code):
    start = "import sys\nfrom local_analyst.graph.store import Article, build_graph\n"
    return subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True)


def test_two_graphs_can_be_the_first_at_once():
    code = """from concurrent.futures import ThreadPoolExecutor
list(ThreadPoolExecutor().map(build_graph, [[Article(title, 2020)] for title in "abcd"]))"""
    done = in_a_new_process(code)
    assert done.returncode == 0, done.stderr


def test_a_database_that_cannot_load_names_what_is_missing():
    done = in_a_new_process("sys.modules['ladybug._lbug'] = None; build_graph([])")
    assert "It needs OpenSSL 3" in done.stderr.splitlines()[-1]
