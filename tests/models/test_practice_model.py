import operator
import random
import string
from pathlib import Path
from typing import Literal

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool, tool
from pydantic import BaseModel

from workshop import call, chat_model, scripted
from workshop.models import practice
from workshop.models.calls import tool_uses

OPERATORS = {
    "+": (operator.add, "Add two numbers.", "plus"),
    "-": (operator.sub, "Subtract b from a.", "minus"),
    "*": (operator.mul, "The product of two numbers.", "times"),
    "/": (operator.truediv, "Divide a by b.", "divided by"),
}


def toolbox(rng, notes=None):
    """The usual tools, under random names and in random order."""
    notes = [] if notes is None else notes

    def binary(operation):
        def apply(a: float, b: float) -> float:
            return operation(a, b)

        return apply

    def backwards(text: str):
        return text[::-1]

    def words(text: str):
        return len(text.split())

    def keep(text: str):
        notes.append(text)
        return "Saved."

    def recall():
        return " | ".join(notes) or "none"

    described = [(binary(operation), about) for operation, about, _ in OPERATORS.values()]
    described += [
        (backwards, "Reverse a text."),
        (words, "Count the words in a text."),
        (keep, "Save a note."),
        (recall, "List every saved note."),
    ]
    rng.shuffle(described)
    return [
        StructuredTool.from_function(function, name=word(rng), description=about)
        for function, about in described
    ]


def word(rng):
    return "".join(rng.choices(string.ascii_lowercase, k=9))


def run(tools, text, **options):
    agent = create_agent(chat_model(), tools, **options).with_config(recursion_limit=60)
    return agent.invoke({"messages": [("user", text)]})


def answer(tools, text):
    return run(tools, text)["messages"][-1].text


def expression(rng, depth):
    if depth == 0:
        number = rng.choice([rng.randint(1, 999), -rng.randint(1, 50), rng.randint(1, 99) + 0.5])
        return str(number), number, 0
    (left, a, m), (right, b, n) = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    symbol = rng.choice("+-*/" if b else "+-*")
    operation, _, spoken = OPERATORS[symbol]
    return f"({left} {rng.choice([symbol, spoken])} {right})", operation(a, b), m + n + 1


@pytest.mark.parametrize("seed", range(25))
def test_generated_arithmetic_with_renamed_tools(seed):
    rng = random.Random(seed)
    text, value, operations = expression(rng, rng.randint(1, 3))
    messages = run(toolbox(rng), f"{rng.choice(['What is', 'Compute'])} {text}?")["messages"]
    assert float(messages[-1].text) == pytest.approx(value)
    assert len(tool_uses(messages, "")) == operations


@pytest.mark.parametrize("seed", range(25))
def test_generated_steps_in_any_order(seed):
    rng, notes = random.Random(seed), []
    text, a, b = f"{word(rng)}, then {word(rng)}", rng.randint(2, 99), rng.randint(2, 99)
    steps = [
        (f'reverse "{text}"', text[::-1]),
        (f"multiply {a} by {b}", str(a * b)),
        (f"count the words in '{text}'", "3"),
    ]
    (first, one), (second, two) = rng.sample(steps, 2)
    joint = rng.choice([", ", " and ", ". ", "; ", ", then "])
    task = f"List the notes. {first}{joint}{second}, save a note with both and show my notes."
    lines = answer(toolbox(rng, notes), task).splitlines()
    assert notes == [f"{one} and {two}"]
    assert [line.rpartition(" → ")[2] for line in lines] == ["none", one, two, "Saved.", notes[0]]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("2 + 3 * 4", "14"),
        ("Subtract 3 from 10.", "7"),
        ("Please add 1, 2 and 3", "6"),
        ("What's the product of 1,000 and 2.5?", "2500"),
        ("what is six times seven", "42"),
        ("Can you reverse the word lamp?", "pmal"),
        ('Reverse "100"', "001"),
        ("Reverse “naïve 日本”", "本日 evïan"),
        ("Reverse Lagos", "sogaL"),
        ("Count the words in New York City", "3"),
        ('How many words are in "it is that"?', "3"),
        ("Count the words in this sentence: the cat sat", "3"),
        ("Count the words in the following text: the cat in the hat", "5"),
        ('Count the number of words in the phrase "the cat"', "2"),
        ('Reverse "rorre"', "error"),
        ('Reverse "rorrE"', "Error"),
    ],
)
def test_wordings(task, expected):
    assert answer(toolbox(random.Random(0)), task) == expected


@pytest.mark.parametrize(
    "task",
    [
        "Write a poem",
        "List the planets",
        "Delete the notes",
        "Who wrote the word Hamlet?",
        "What is 15 times 23 in hex?",
        "What is 2 to the power of 8?",
        "What is the square root of 16?",
        "I have 7 boxes of 6 apples",
        "What time is it?",
        "How many are left?",
        'Reverse "a" and "b"',
        "Multiply that by 2",
        "Count the letters in strawberry",
        'Count the vowels in "banana"',
        'Count the different words in "a a b"',
        'Count the sentences in "Go. Stop now."',
        'What is the length of "banana"?',
        'Reverse the order of the words in "I love agents"',
        'Reverse each word in "I love agents"',
        "Reverse the words in I love agents",
        'Reverse "abc" twice',
        'Do not reverse "abc"',
        "Divide 10 into 50",
        "Reverse my city, Lagos",
        "Reverse the alphabet",
        "Reverse hello twice",
        "Count the words in my essay",
        "What is 50% - 10?",
        "Add 5% to 10",
        'Save a note with "milk" unless it is there',
        'Save a note with "milk". No, wait.',
        'Did you save a note with "milk"?',
        "Compute 2 * 3 and write a poem",
        "My bell is broken",
        "(" * 900 + "1" + ")" * 900,
        "1+" * 1500 + "1",
        "x" * 5000,
    ],
    ids=lambda task: task[:30],
)
def test_it_says_what_it_cannot_do_and_calls_nothing(task):
    messages = run(toolbox(random.Random(0)), task)["messages"]
    assert len(messages) == 2
    assert "WORKSHOP_MODEL" in messages[-1].text


def test_no_text_crashes_it():
    rng = random.Random(0)
    pieces = [
        *"\"'“”()+-*/.,;?\n\ue000",
        "it",
        "both",
        "and",
        "add",
        "reverse",
        "note",
        "1e999",
        "07",
    ]
    tools = toolbox(rng)
    for _ in range(150):
        assert answer(tools, " ".join(rng.choices(pieces, k=rng.randint(1, 9))))


def test_it_uses_tools_that_no_lesson_has():
    @tool
    def book_room(guest: str, nights: int, view: Literal["sea", "garden"], breakfast: bool = False):
        """Book a hotel room."""
        return f"{guest}/{nights}/{view}/{breakfast}"

    @tool
    def weather(city: str):
        """Get the weather for a city."""
        return f"rain in {city}"

    @tool
    def mean(values: list[float]):
        """The average of some numbers."""
        return sum(values) / len(values)

    tools = [book_room, weather, mean]
    asked = 'Book a garden room for "Ada" for 3 nights with breakfast'
    assert answer(tools, asked) == "Ada/3/garden/True"
    assert answer(tools, "What is the weather in San José?") == "rain in San José"
    assert answer(tools, "What is the average of 1, 2 and 6?") == "3.0"
    assert "no value for nights" in answer(tools, 'Book a sea room for "Ada"')


@pytest.mark.parametrize("about", ["Return the number of words in the text.", "Word counter."])
def test_a_description_in_other_words(about):
    def process(text: str):
        return len(text.split())

    assert (
        answer(
            [StructuredTool.from_function(process, description=about)], 'Count the words in "a b"'
        )
        == "2"
    )


def test_labelled_values_stay_in_one_step():
    @tool
    def slope(rise_m: float, length_m: float):
        """Calculate the slope of a ramp."""
        return rise_m / length_m

    assert answer([slope], "Calculate the slope from rise 1 and length 4") == "0.25"
    assert 'cannot read "angle"' in answer([slope], "Calculate the slope from rise 1 and angle 4")


def test_an_absent_fact_is_null_where_the_schema_allows():
    class Order(BaseModel):
        count: int | None

    assert chat_model().with_structured_output(Order).invoke("An order.") == Order(count=None)


def test_a_vague_tool_is_missed_and_a_wrong_one_is_believed():
    def one(a: int, b: int):
        return 1

    vague = StructuredTool.from_function(one, name="helper", description="")
    wrong = StructuredTool.from_function(one, name="helper", description="Multiply.")
    assert "no tool for multiply" in answer([vague], "6 * 7")
    assert answer([wrong], "6 * 7") == "1"


def test_independent_calls_share_a_turn_and_streaming_gives_the_same():
    model = chat_model().bind_tools(toolbox(random.Random(1)))
    first, *rest = model.stream("(1 + 2) * (3 - 4)")
    assert sum(rest, first).tool_calls == model.invoke("(1 + 2) * (3 - 4)").tool_calls
    assert [made["args"] for made in sum(rest, first).tool_calls] == [
        {"a": 1, "b": 2},
        {"a": 3, "b": 4},
    ]


class Total(BaseModel):
    total: int


@pytest.mark.parametrize("method", ["json_schema", "function_calling"])
def test_structured_output(method):
    model = chat_model().with_structured_output(Total, method=method)
    assert model.invoke("The total is 31.") == Total(total=31)


@pytest.mark.parametrize("text", ["The total is not 31.", "The total is 31%.", "Twice 31"])
def test_structured_output_is_refused_for_unread_words(text):
    with pytest.raises(Exception, match="I could not fill Total: I cannot read"):
        chat_model().with_structured_output(Total).invoke(text)


def test_an_agents_structured_answer_comes_from_its_tools():
    result = run(toolbox(random.Random(0)), "What is 6 * 9?", response_format=Total)
    assert result["structured_response"] == Total(total=54)


ASKS = AIMessage("", tool_calls=[{"name": "f", "args": {}, "id": "call_9"}])


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        ([HumanMessage("Hi"), ASKS, HumanMessage("Well?")], "No tool result answers call_9"),
        ([HumanMessage("Hi"), ToolMessage("1", tool_call_id="call_9")], "answers no call"),
    ],
)
def test_it_rejects_a_broken_history(messages, said):
    with pytest.raises(Exception, match=said):
        chat_model().invoke(messages)


def test_it_rejects_a_bad_tool_name():
    spaced = StructuredTool.from_function(lambda: 1, name="math agent", description="")
    with pytest.raises(Exception, match="'math agent' is not valid"):
        chat_model().bind_tools([spaced]).invoke("Hi")


def test_it_holds_nothing_from_the_lessons():
    source = "".join(
        path.read_text("utf-8") for path in Path(practice.__file__).parent.glob("*.py")
    )
    for known in ["langgraph", "345", "apples", "word_count", "save_note", "list_notes", "ask_"]:
        assert known not in source


def test_a_script_reads_real_results_and_leaves_other_questions_to_the_practice_model():
    @tool
    def add(a: int, b: int):
        """Add."""
        return a + b

    model = chat_model(script={"pears": [call("add", a=2, b=5), lambda seen: f"{seen[0]} pears"]})
    agent = create_agent(model, [add]).with_config(recursion_limit=10)
    for asked, said, source in [("My pears?", "7 pears", "scripted"), ("1 + 1", "2", "practice")]:
        last = agent.invoke({"messages": [asked]})["messages"][-1]
        assert (last.text, last.response_metadata["model_name"]) == (said, source)


def test_a_script_that_runs_out_says_so():
    with pytest.raises(Exception, match="asked for one more"):
        scripted(["Only this."]).invoke([("user", "a"), ("ai", "b"), ("user", "c")])
