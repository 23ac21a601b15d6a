"""Believing, checking, scoring, drafting, routing and reading replies."""

import csv
import io

import pytest
from a2a.types import AgentSkill

from company_scout.agents.check import answers_by_rules, screen_by_rules
from company_scout.agents.outreach import draft, reworded
from company_scout.agents.plausibility import RULES
from company_scout.agents.routing import companies_in, read_by_model
from company_scout.company import Flag, mentions
from company_scout.llm import Llm, ModelOutputError
from company_scout.replies import Verdict, in_words, read_reply
from company_scout.score import growth, read_acquirer, score, unmatched_terms
from company_scout.team import prepare
from workshop import scripted
from workshop.app import as_csv


@pytest.fixture
def acquirer(tmp_path):
    return read_acquirer(prepare(tmp_path))


def test_sources_vote_once_each_and_a_tie_goes_to_the_most_trusted(acme, fact):
    loud = [fact("staff", 120, "a")] * 3
    assert acme(*loud, fact("staff", 80, "b")).believed("staff") == 120
    figure = acme(*loud, fact("staff", 80, "b"), fact("staff", 84, "c")).figure("staff")
    assert (figure.value, figure.support, figure.conflicting) == (80, 2, loud)
    assert acme().figure("staff") is None


@pytest.mark.parametrize("cited", ["http://b.example/", "https://www.B.example/about?from=c"])
def test_two_sources_that_cite_one_site_are_one_vote(acme, fact, cited):
    facts = [fact("staff", 120, "a"), fact("staff", 80, "b"), fact("staff", 80, "c", url=cited)]
    assert acme(*facts).believed("staff") == 120
    figure = acme(*facts, fact("staff", 80, "c", url="http://news.example/")).figure("staff")
    assert (figure.value, figure.support) == (80, 2)


def test_an_old_figure_is_history_and_no_conflict(acme, fact):
    company = acme(fact("staff", 10, "a", year=2020), fact("staff", 40, "b", year=2022))
    assert (company.believed("staff"), company.figure("staff").conflicting) == (40, [])
    assert (company.history("staff"), growth(company)) == ({2020: 10, 2022: 40}, 100)


def test_a_clients_name_is_no_proof_of_an_industry(acme, fact):
    client = fact("client", "First Bank", quote="Clients include First Bank.")
    assert acme(fact("industry", "Banking"), client).claims("industry")[0].grade == "claimed only"
    assert mentions("We migrated a bank to the cloud", "Cloud migration")
    assert not mentions("We moved their data", "Data engineering")


@pytest.mark.parametrize(
    ("figures", "flagged"),
    [
        ([("revenue", 10**9), ("staff", 10)], ["revenue", "staff"]),
        ([("revenue", 10**9), ("staff", 10), ("staff", 10, "b")], ["revenue"]),
        ([("revenue", 10**6), ("staff", 0)], ["staff"]),
        ([("revenue", 10**9)], []),
        ([("revenue", 10**9), ("staff", 5000), ("founded", 1950)], []),
        ([("founded", 2999)], ["founded"]),
    ],
)
def test_plausibility(acme, fact, figures, flagged):
    company = acme(*(fact(*figure) for figure in figures))
    assert [flag.field for rule in RULES for flag in rule(company)] == flagged


def test_unknown_and_flagged_figures_earn_nothing_and_say_why(acme, fact, acquirer):
    facts = [fact("revenue", 5_000_000), fact("staff", 150)]
    assert score(acme(*facts), acquirer).points == 35
    result = score(acme(*facts, flags=[Flag("staff", "Odd.")]), acquirer)
    assert (result.points, result.out_of) == (20, 100)
    assert [line.reason for line in result.lines[1:3]] == [
        "flagged, so not counted: Odd.",
        "unknown",
    ]


def test_a_wanted_term_that_nobody_names(acme, fact, acquirer):
    company = acme(
        fact("industry", "Banking"), *(fact("service", s) for s in acquirer.services.wanted)
    )
    assert unmatched_terms([company], acquirer) == ["Healthcare"]


def test_a_deleted_profile_comes_back_as_the_default(acquirer, tmp_path):
    (tmp_path / "acquirer.toml").unlink()
    assert read_acquirer(tmp_path) == acquirer


def test_a_product_is_no_private_detail():
    assert screen_by_rules("Who makes password managers?").yes
    assert not screen_by_rules("What is the CEO's password?").yes


def test_a_draft_holds_only_safe_facts(acme, fact, acquirer):
    doubtful = [fact("staff", 77), fact("staff", 333, "b"), fact("service", "Alchemy")]
    assert draft(acme(*doubtful), acquirer) is None
    founded = fact("founded", 2012)
    assert draft(acme(founded, flags=[Flag("founded", "Odd.")]), acquirer) is None
    made = draft(acme(*doubtful, founded), acquirer)
    assert made.facts == [founded] and "2012 [1]" in made.letter
    assert not any(word in made.letter for word in ("77", "333", "Alchemy"))


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("You started in 2012.", "lost the marks"),
        ("You started in 2012 [1] and have 50 staff.", "added '50'"),
        ("You started in 2012 [1]. Microsoft recommended you.", "added 'Microsoft'"),
        ("You started in 2012 [1], and we pay ten million.", "added 'ten'"),
        ("You started in 2012 [1]. We will pay handsomely.", "added a sentence"),
        ("You started in 2012 [1] with Globex.", "added 'Globex'"),
        ("You started in 2012 [1]. Write to me@a.test", "added 'me@a.test'"),
    ],
)
async def test_a_reworded_draft_may_add_nothing(reply, said):
    with pytest.raises(ModelOutputError, match=said):
        await reworded(Llm("scripted", scripted([reply])), "You started in 2012 [1].")


@pytest.mark.parametrize(
    ("text", "reply", "words"),
    [
        ("yes", Verdict(True), "Yes."),
        ("**No.** Off topic.", Verdict(False, "Off topic."), "No. Off topic."),
        ("false", Verdict(False), "No."),
        ("No company is stale.", "No company is stale.", "No company is stale."),
        ("No-code tools", "No-code tools", "No-code tools"),
        ("42", "42", "42"),
        ('Here:\n```json\n{"a": [1]}\n```', {"a": [1]}, "a: [1]"),
        ('{"text": "Hi", "n": 1}', {"text": "Hi", "n": 1}, "Hi"),
        ('["a"]', ["a"], "- a"),
        ("{broken", "{broken", "{broken"),
    ],
)
def test_replies(text, reply, words):
    assert (read_reply(text), in_words(read_reply(text))) == (reply, words)


def test_a_reply_about_another_company_is_caught():
    assert answers_by_rules("Acme Data", "Acme Data scores 3.").yes
    assert not answers_by_rules("Acme Data", "Globex scores 3.").yes
    assert not answers_by_rules(None, " ").yes


NAMES = ["Acme Data", "Acme Data Labs", "Zeta Group", "Best Cloud", "東京データ", "+++"]
HOSTS = {f"{number}.example": name for number, name in enumerate(NAMES)}
SKILLS = [AgentSkill(id="score", tags=["score", "write", "rank", "best", "research"])]


@pytest.mark.parametrize(
    ("line", "known", "unknown"),
    [
        ("score acme data labs now", ["Acme Data Labs"], []),
        ("Is Acme Data's revenue known?", ["Acme Data"], []),
        ("Score Acme", ["Acme Data", "Acme Data Labs"], []),
        ("Write to Zeta Robotics", [], ["Zeta Robotics"]),
        ("score zeta", ["Zeta Group"], []),
        ("Is Zeta better than Acme Data?", ["Acme Data", "Zeta Group"], []),
        ("zeta said no, so write to globex", ["Zeta Group"], ["globex"]),
        ("Compare Zeta", ["Zeta Group"], []),
        ("Please Score Zeta Again", ["Zeta Group"], []),
        ("Rank the best companies", [], []),
        ("Score 東京データ", ["東京データ"], []),
        ("Score Zeta Group at https://www.2.example/about", ["Zeta Group"], []),
    ],
)
def test_finding_the_companies(line, known, unknown):
    found, _ = companies_in(line, HOSTS, SKILLS)
    assert [name for name, website in found.items() if website] == known
    assert [name for name, website in found.items() if not website] == unknown


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("Research Globex Data at https://g.example/en.", {"Globex Data": "https://g.example/en"}),
        ("score www.g.example", {"g.example": "https://www.g.example"}),
        (
            "Score Zeta at http://g.example",
            {"Zeta Group": "2.example", "g.example": "http://g.example"},
        ),
        ("Score Globex at http://2.example", {"Zeta Group": "http://2.example", "Globex": ""}),
    ],
)
def test_a_company_by_its_address(line, found):
    assert companies_in(line, HOSTS, SKILLS)[0] == found


def test_a_model_can_neither_invent_a_name_nor_drop_a_known_one():
    line, by_model = "Zeta said no, score globex, of all companies", ["Acme", "globex", "companies"]
    assert companies_in(line, HOSTS, SKILLS, by_model)[0] == {
        "Zeta Group": "2.example",
        "globex": "",
    }


@pytest.mark.parametrize(
    "reply", ['{"skill": "invented", "companies": []}', "score", "{}", '{"skill": []}']
)
async def test_a_model_can_route_only_to_a_skill_on_a_card(reply):
    with pytest.raises(ModelOutputError):
        await read_by_model(Llm("scripted", scripted([reply])), "Hi", SKILLS)


def test_no_exported_cell_is_a_formula():
    texts = ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", " =1", "＝1"]
    rows = [{"name": text, "list": [text], "number": -3} for text in texts]
    _, *read = csv.reader(io.StringIO(as_csv(rows).decode("utf-8-sig"), newline=""))
    assert read == [[f"'{text}", f"'{text}", "-3"] for text in texts]
