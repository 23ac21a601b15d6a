import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from support.provider import provider, use

from support_desk.step_view.frames import frames_of
from workshop import (
    WorkshopError,
    agent_card,
    call,
    chat_model,
    connect,
    load_run,
    scripted,
    trace,
    what_if,
)
from workshop.a2a import agent_app
from workshop.app import serve_in_thread
from workshop.views.display import run_view

TASK = 'Save a note saying "start", then compute 6 * 7, then save a note with the result.'


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


@pytest.fixture
def notes():
    saved = []

    @tool
    def save_note(text: str) -> str:
        """Save a note for later."""
        saved.append(text)
        return f"Saved: {text}"

    return save_note, saved


async def traced(tools, task=TASK):
    with trace() as run:
        await create_agent(chat_model(), tools).ainvoke({"messages": [task]})
    return run


def number_of(run, title):
    return [frame.title for frame in frames_of(run.root)].index(title) + 1


def last_words(run):
    return run.root.children[-1].output


async def test_a_changed_result_goes_on_and_no_earlier_write_is_made_again(notes, tmp_path):
    save_note, saved = notes
    (await traced([save_note, multiply])).save(tmp_path / "run.json")
    run = load_run(tmp_path / "run.json")
    step = number_of(run, "multiply returns")
    changed = await what_if(run, step, result="41", tools=[save_note, multiply])
    assert saved == ["start", "42", "41"]
    assert "Saved: 41" in last_words(changed) and "Saved: 42" in last_words(run)
    assert [bool(s.details.get("replayed")) for s in changed.steps[1:]] == [True] * 4 + [False] * 3
    changed.save(tmp_path / "both.json")
    assert (
        f"first differ at step {step}." in run_view(load_run(tmp_path / "both.json"), "steps").text
    )

    again = await what_if(changed, step + 1, system='Start every answer with "Ahoy!"')
    assert last_words(again).startswith("Ahoy!") and "Saved: 41" in last_words(again)
    assert saved == ["start", "42", "41"]


async def test_a_model_that_asks_for_an_earlier_write_again_gets_its_recorded_result(notes):
    save_note, saved = notes
    run = await traced([save_note, multiply])
    turns = ["", call("multiply", a=1, b=2), call("save_note", text="start"), lambda r: r[-1]]
    changed = await what_if(run, 3, system="", tools=[save_note, multiply], model=scripted(turns))
    assert last_words(changed) == "Saved: start" and saved == ["start", "42"]


async def test_the_configured_model_is_sent_the_change_and_nothing_else_new(course, notes):
    run = await traced([notes[0], multiply])
    with provider() as server:
        use(course, server.url)
        await what_if(run, 3, descriptions={"multiply": "Multiply two numbers, quickly."})
    before, after = run.steps[3].details["request"], server.seen[0].body
    assert after["messages"] == before["messages"] and after["tools"][0] == before["tools"][0]
    assert after["tools"][1]["function"]["description"] == "Multiply two numbers, quickly."


async def test_without_its_tool_a_new_call_ends_the_run_with_the_reason(notes):
    changed = await what_if(await traced([notes[0], multiply]), 4, result="41")
    assert "save_note(text='41'), which has no recorded result" in changed.root.output
    assert notes[1] == ["start", "42"]


async def test_a_change_inside_a_specialist_reaches_its_caller(notes):
    card, inner = agent_card("math", "Does arithmetic.", []), create_agent(chat_model(), [multiply])
    server = serve_in_thread(lambda url: agent_app(card, inner, url))
    try:
        run = await traced([notes[0], (await connect(server.url)).as_tool()])
    finally:
        server.stop()
    changed = await what_if(run, number_of(run, "multiply returns"), result="41", tools=[notes[0]])
    assert notes[1] == ["start", "42", "41"]
    assert "42" not in "".join(step.output for step in changed.steps)
    assert "task completed" not in [frame.title for frame in frames_of(changed.root)]


@pytest.mark.parametrize(
    ("step", "change", "said"),
    [
        (0, {"system": "x"}, "steps 1 to 3"),
        (1, {}, "Change either"),
        (1, {"result": "x"}, "needs a step with a result"),
        (2, {"system": "x"}, "needs a model call"),
        (1, {"descriptions": {"add": "x"}}, "no tool add. Its tools: multiply"),
    ],
)
async def test_a_change_that_does_not_fit_its_step_is_explained(step, change, said):
    with pytest.raises(WorkshopError, match=said):
        await what_if(await traced([multiply], "6 * 7"), step, **change)
