import json
from pathlib import Path

import pandas as pd
import psutil
import pytest
from support.processes import eventually

from local_analyst import scripted as samples
from local_analyst.coding.agent import code_agent
from local_analyst.coding.analysis import Analysis
from local_analyst.coding.executor import ProcessExecutor
from local_analyst.limits import Limits, Stopped
from local_analyst.tables.reading import read_table
from workshop import WorkshopError
from workshop.exercises import WatchedModel
from workshop.processes import is_running

FRAME = pd.DataFrame({"n": [1, 2]})


def block(code):
    return f"Thought: try.\n```python\n{code}\n```"


@pytest.fixture
def begin(saved):
    def begin(*turns):
        watched = WatchedModel(turns, repeat=True)
        agent = code_agent(watched.model, read_table(saved("n,{{ x }}\n1,a\n2,b\n")))
        return Analysis(agent, "What is the sum?", "scripted"), watched

    return begin


def test_the_process_has_no_keys_and_leaves_nothing(monkeypatch):
    monkeypatch.setenv("SOME_UNUSUAL_NAME", "swordfish")
    code = """import json, os, subprocess, sys, time
helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
final_answer(json.dumps([dict(os.environ), os.getcwd(), helper.pid]))"""
    environment, scratch, helper = json.loads(ProcessExecutor(FRAME)(code).output)
    assert "swordfish" not in str(environment)
    assert not any(name.startswith("WORKSHOP") for name in environment)
    assert not Path(scratch).exists()
    assert eventually(
        lambda: not psutil.pid_exists(helper) or not is_running(psutil.Process(helper))
    )


@pytest.mark.parametrize(
    ("code", "limits", "said"),
    [
        ("while True: pass", Limits(2, 2000), "time limit of 2 s"),
        ("import time; x = b'x' * 600_000_000; time.sleep(100)", Limits(120, 500), "memory limit"),
        ("while True: print('x' * 999)", Limits(120, 2000), "printing too much"),
        ("import os; os._exit(0)", Limits(120, 2000), "ended its own process"),
    ],
)
def test_limits(code, limits, said):
    with pytest.raises(Stopped, match=said):
        ProcessExecutor(FRAME, limits)(code)


@pytest.mark.parametrize(
    ("code", "hint"),
    [("pd.read_csv('sales.csv')", "already in the variable df"), ("df['m']", str(list(FRAME)))],
)
def test_the_commonest_errors_come_with_a_hint(code, hint):
    with pytest.raises(WorkshopError) as raised:
        ProcessExecutor(FRAME)(code)
    assert hint in str(raised.value)


def test_a_bad_limit_is_named(monkeypatch):
    monkeypatch.setenv("ANALYST_CODE_SECONDS", "soon")
    with pytest.raises(WorkshopError, match="ANALYST_CODE_SECONDS must be a number"):
        ProcessExecutor(FRAME)


def test_each_block_waits_for_its_own_approval(begin, tmp_path):
    mark = tmp_path / "ran"
    first = f"open({str(mark)!r}, 'a').write('1')\nprint('so far')\ndf['m']"
    second = f"open({str(mark)!r}, 'a').write('2')"
    analysis, watched = begin(block(first), block(second))
    one = analysis.advance().proposal
    assert (one.code, mark.exists()) == (first, False)
    assert "{{ x }} (text" in watched.sent("system")[0]
    two = analysis.advance().proposal
    assert (two.code, mark.read_text()) == (second, "1")
    assert one.ticket != two.ticket
    assert "so far\nLine 3: KeyError: 'm'" in watched.sent("user")[-1]
    assert "rejected" in analysis.reject().text
    assert mark.read_text() == "1"


def test_findings_and_figures_come_back(begin):
    code = "print('é'); df.plot(); plt.show(); final_answer(df['n'].sum())"
    analysis, _ = begin(f"<think>{block('1')}</think>{block(code)}\nObservation: 99\n{block('2')}")
    assert analysis.advance().proposal.code == code
    report = analysis.advance()
    assert report.text == "3\n(The user is shown 1 chart(s).)"
    assert [item.kind for item in report.evidence] == ["code", "code", "figure"]
    assert report.evidence[1].content == "é"


@pytest.mark.parametrize("reply", ["I think that it is 99.", "99", ""])
def test_a_model_that_writes_no_code_gives_no_answer(begin, reply):
    report = begin(reply)[0].advance()
    assert report.proposal is None
    assert report.text.startswith("Error: The model wrote no code")


def test_a_sample_whose_code_fails_ends_in_plain_words(saved):
    [question, _] = samples.TABLE_QUESTIONS
    model = samples.model_for(question, samples.TABLE_QUESTIONS)
    analysis = Analysis(code_agent(model, read_table(saved("a\n1\n"))), question, "scripted")
    assert analysis.advance().proposal
    assert analysis.advance().text.startswith("Error: That gave no answer")


def test_code_that_already_ran_is_not_proposed_again(begin):
    analysis, _ = begin(block("print(1)"))
    assert analysis.advance().proposal
    assert "the same code again" in analysis.advance().text
