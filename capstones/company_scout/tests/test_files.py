"""The files that users save, and the catalogue."""

import sqlite3
from contextlib import closing

import pytest

from company_scout.config import read_config
from company_scout.facts import Candidate
from company_scout.score import read_acquirer
from company_scout.sources.staff_csv import read_export
from company_scout.store.catalogue import Catalogue, Lookup
from company_scout.store.links import sharing
from company_scout.team import prepare
from workshop import WorkshopError

HEAD = "website,date,headcount\n"


def export(tmp_path, content):
    path = tmp_path / "staff.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {host: {f.year: f.value for f in facts} for host, facts in read_export(path).items()}


@pytest.mark.parametrize(
    "content",
    [
        HEAD + "a.test,2025-12-31,1200\na.test,2025-06-30,900\n",
        "\ufeffDomain;As of;Employee count\r\nWWW.A.test;31.12.2025;1.200\r\n;;\r\n",
        'Export\n\n Staff ,Month,URL\n"1,200",Dec 2025,https://a.test/\n1200,,Total\n',
        "website\tyear\temployees\na.test\t2025\t1200.0\na.test\t2024\tN/A\n",
        HEAD + "a.test,2025,1.2E+03\n",
        (HEAD + "a.test,2025,1200\n").encode("utf-16"),
        "name,website,year,staff\rCafé,a.test,2025,1’200\r".encode("cp1252"),
        HEAD + "a.test,12/31/2025,1 200\na.test,01/02/2025,5\n",
    ],
)
def test_an_export_however_it_was_saved(tmp_path, content):
    assert export(tmp_path, content) == {"a.test": {2025: 1200}}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "no header row"),
        (HEAD, "no row has"),
        (HEAD + "a.test,01/02/2025,5\n", "day first or month first"),
        (HEAD + "a.test,2025,11-50\n", "line 2 has the headcount '11-50'"),
        (HEAD + "a.test,2025,1,200\n", "line 2 has more cells"),
        (HEAD + "a.test,soon,5\n", "line 2 has the date 'soon'"),
        (HEAD + "a.test,,5\n", "line 2 has the date ''"),
        (HEAD.encode("utf-16"), "no row has"),
    ],
)
def test_an_export_that_cannot_be_read(tmp_path, content, said):
    with pytest.raises(WorkshopError, match=said):
        export(tmp_path, content)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("acquirer", "version = 1", "version = 2", "has version 2"),
        ("acquirer", "max = 150", "max = 3", "staff: min is above max"),
        ("acquirer", "5_000_000", "5,000,000", "not valid TOML.*line 9"),
        ("acquirer", '"Alex Morgan"', "“Alex Morgan”", "line 5.*left double quotation mark"),
        ("team", "calls = ", "calls =\xa0", "no-break space"),
        ("acquirer", "[growth]", "[grwoth]", "grwoth"),
        ("team", "version = 1", "version = 2", "has version 2"),
        ("team", "check.module", 'check.url = "x"\ncheck.module', "either module or url"),
        (
            "team",
            "[agents]",
            "[agents]" + "".join(f'\na{n}.url = "x"' for n in range(6)),
            "at most 10",
        ),
    ],
)
def test_a_fault_in_an_edited_file_is_named(tmp_path, name, old, new, said):
    path = prepare(tmp_path) / f"{name}.toml"
    path.write_text(edited := path.read_text().replace(old, new), encoding="utf-8")
    with pytest.raises(WorkshopError, match=f"{name}.toml.*{said}"):
        read_acquirer(tmp_path), read_config(tmp_path)
    assert (prepare(tmp_path) / path.name).read_text(encoding="utf-8") == edited


def test_a_profile_saved_by_notepad(tmp_path):
    path = prepare(tmp_path) / "acquirer.toml"
    clean = read_acquirer(tmp_path)
    quoted = path.read_text().replace("version = 1", 'version = "1"').replace("= 20\n", '= "20"\n')
    path.write_text(quoted, encoding="utf-8-sig", newline="\r\n")
    assert read_acquirer(tmp_path) == clean


@pytest.fixture
def catalogue(tmp_path):
    made = Catalogue(tmp_path)
    made.add(Candidate(name=name, website=f"http://{name}.example") for name in "AB")
    return made


def test_a_company_is_its_website(catalogue):
    new = [("Other", "https://www.a.example/x"), ("a", "http://elsewhere.example")]
    names = catalogue.add(Candidate(name=name, website=website) for name, website in new)
    assert names == ["A", "a (elsewhere.example)"] and len(catalogue.stages()) == 3


def test_only_an_answer_erases_a_fact(catalogue, fact):
    def after(trust=("a",), **lookup):
        catalogue.save("A", "core", [Lookup(trust[0], "core_facts", **lookup)], list(trust))
        company = catalogue.company("A")
        return [one.value for one in company.facts], company.problems

    one, two = fact("staff", 1, url="one"), fact("client", "22", url="two")
    assert after(facts=[one, two]) == ([1, "22"], [])
    assert after(failure="Down.") == ([1, "22"], ["a: Down."])
    assert after(missed={"two": "Slow."}) == (["22"], ["a: Slow."])
    assert after(facts=[one]) == ([1], [])
    assert after(trust=["b"]) == ([], [])  # the source has left team.toml


def test_a_save_that_fails_halfway_saves_nothing(catalogue, fact):
    lookups = [Lookup("a", "history", [fact("staff", 1)]), Lookup("stranger", "history")]
    with pytest.raises(ValueError):
        catalogue.save("A", "core", lookups, ["a"])
    assert (catalogue.company("A").stage, catalogue.company("A").facts) == ("found", [])


def test_only_checked_companies_go_stale(catalogue):
    catalogue.finish("A")
    assert (catalogue.stale(days=1), catalogue.stale(days=0)) == ([], ["A"])


def test_a_newer_or_damaged_catalogue_is_refused_and_left_alone(catalogue):
    with closing(sqlite3.connect(catalogue.path)) as db:
        db.execute("PRAGMA user_version = 2")
    for content, said in [(catalogue.path.read_bytes(), "A newer"), (b"x" * 999, "cannot be")]:
        catalogue.path.write_bytes(content)
        with pytest.raises(WorkshopError, match=said):
            catalogue.finish("A")
        assert catalogue.path.read_bytes() == content


def test_the_graph_follows_the_catalogue(catalogue, fact):
    odd = "O'Neil\"}) DETACH DELETE a //"
    assert sharing(catalogue, "client") == []
    for name in "AB":
        assert sharing(catalogue, "client", "B") == []
        facts = [fact("client", odd), fact("client", name), fact("industry", "Retail")]
        catalogue.save(name, "core", [Lookup("a", "core_facts", facts)], ["a"])
    assert sharing(catalogue, "client") == [("A", "B", [odd])]
    assert sharing(catalogue, "industry", "B") == [("B", "A", ["Retail"])]
    assert sharing(catalogue, "partner") == []
