"""The tasks of `workshop eval`. They and their expected values are model-labelled."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Task:
    module: str
    text: str
    answer: str
    """Words and numbers that the answer must have, each as a whole word."""
    tools: str = ""
    """The tools that must run, in any process and any order, and no others."""
    before: str = ""
    """An earlier turn of the same conversation."""
    results: dict[str, str] = field(default_factory=dict)
    """In place of `tools`: words that each of these tools must return. Others may run too."""


# The kinds of request that each module makes of a model. Some are the lessons' own.
TASKS = [
    Task("01", "What is 15 times 23?", "345", "multiply"),
    Task("01", "What is 1234 times 5678?", "7006652", "multiply"),
    Task("01", "What is (2 + 3) * (4 + 6)?", "50", "add add multiply"),
    Task("01", "What is my name?", "Grace", "", before="My name is Grace."),
    Task("02", "What is 317 times 29?", "9193", "multiply"),
    Task("02", 'Count the words in "the rain in Spain stays".', "5", "word_count"),
    Task("02", 'Count the words in "to be or not to be", then multiply that by 7.', "42",
         "word_count multiply"),
    Task("02", "What is (12 * 13) * 14?", "2184", "multiply multiply"),
    Task("03", "What is (3 + 5) * 12?", "96", "add multiply"),
    Task("03", "Add 8 to that.", "50", "add", before="What is 6 times 7?"),
    Task("03", "Multiply that by 10.", "7770", "multiply", before="What is 700 plus 77?"),
    Task("03", "I have 3 bags of 12 marbles and find 5 more. How many?", "41", "multiply add"),
    Task("04", 'Reverse "stressed".', "desserts", "reverse"),
    Task("04", 'Reverse "stressed", compute 6 * 7, then save a note with both.', "desserts 42",
         "reverse multiply save_note"),
    Task("04", 'How many words are in "one small step for a man"?', "6", "word_count"),
    Task("04", "What is 1 divided by 0?", "zero", "divide"),
    Task("05", "What is 54 + 2 * 3?", "60", "multiply add"),
    Task("05", "What is (100 - 58) / 8?", "5.25", "subtract divide"),
    Task("05", 'Reverse "drawer", save a note with the result, then list the notes.', "reward",
         "reverse save_note list_notes"),
    Task("05", "What is 144 divided by 12?", "12", "divide"),
    Task("06", "What is 100 - 58?", "42", "ask_math_agent subtract"),
    Task("06", 'Reverse "workshop".', "pohskrow", "ask_text_agent reverse"),
    Task("06", "What is (19 + 23) * 11?", "462", "ask_math_agent add multiply"),
    Task("06", "There are 7 boxes of 6 apples, and 5 apples are eaten. How many are left?", "37",
         "ask_math_agent multiply subtract"),
    Task("07", 'Reverse "langgraph", compute 15 * 4, save a note with both, then list the notes.',
         "hparggnal 60", "ask_text_agent reverse ask_math_agent multiply save_note list_notes"),
    Task("07", 'Count the words in "a b c d", then multiply that by 25.', "100",
         "ask_text_agent word_count ask_math_agent multiply"),
    Task("07", 'Save a note with "buy oat milk", then list the notes.', "oat milk",
         "save_note list_notes"),
    Task("07", 'Compute 81 / 9 and reverse "deliver".', "9 reviled",
         "ask_math_agent divide ask_text_agent reverse"),
]  # fmt: skip

# The orchestrator's prompts and the local model's chat template were tuned on these.
TUNING = [
    Task("07", "What's 38 times 47?",
         "1786", results={"multiply": "1786"}),
    Task("07", 'Write "planet" backwards and keep the result in a note.',
         "", results={"reverse": "tenalp", "save_note": "tenalp"}),
    Task("07", "Take 17 away from 90, then double it.",
         "146", results={"subtract": "73", "multiply": "146"}),
    Task("07", 'How many words has "the cat sat on the mat"? Multiply the count by 13.',
         "78", results={"word_count": "6", "multiply": "78"}),
    Task("07", "Work out (14 + 9) * 6 and note it down.",
         "", results={"add": "23", "multiply": "138", "save_note": "138"}),
    Task("07", 'Give me 96 / 8, and "garden" in reverse.',
         "12 nedrag", results={"divide": "12", "reverse": "nedrag"}),
    Task("07", "Remember that the meeting is in room 12, then show my notes.",
         "12", results={"save_note": "12", "list_notes": "12"}),
    Task("07", "A crate holds 24 bottles. I have 9 crates and break 7 bottles. How many are left?",
         "209", results={"multiply": "216", "subtract": "209"}),
    Task("07", "Could you multiply 86 by 59 for me?",
         "5074", results={"multiply": "5074"}),
    Task("07", 'Spell "notebook" from the last letter to the first.',
         "koobeton", results={"reverse": "koobeton"}),
    Task("07", "Add 478 and 365, and store the total as a note.",
         "", results={"add": "843", "save_note": "843"}),
    Task("07", 'I need the number of words in "all good things must come to an end".',
         "8", results={"word_count": "8"}),
    Task("07", 'Flip "silver" around, and also tell me 612 minus 238.',
         "revlis 374", results={"reverse": "revlis", "subtract": "374"}),
    Task("07", "Jot down that the train leaves at 9:40, and read all my notes back to me.",
         "9:40", results={"save_note": "9:40", "list_notes": "9:40"}),
    Task("07", "Split a bill of 252 euros evenly between 7 people.",
         "36", results={"divide": "36"}),
    Task("07", 'Find the word count of "practice makes perfect", then add 119 to it.',
         "122", results={"word_count": "3", "add": "122"}),
    Task("07", 'Calculate 23 * 17 and reverse "python". Put both results in one note.',
         "", results={"multiply": "391", "reverse": "nohtyp", "save_note": "391 nohtyp"}),
    Task("07", "Sum 45 and 38, then multiply the outcome by 12.",
         "996", results={"add": "83", "multiply": "996"}),
]  # fmt: skip

# Paraphrases of the last ten above, with other values. They test wording, not new kinds of task.
REWORDED = [
    Task("07", "Please find the product of 73 and 64.",
         "4672", results={"multiply": "4672"}),
    Task("07", 'What does "harbour" look like when reversed?',
         "ruobrah", results={"reverse": "ruobrah"}),
    Task("07", "Subtract 289 from 731, and make a note of the answer.",
         "", results={"subtract": "442", "save_note": "442"}),
    Task("07", 'Tell me how many words there are in "a rolling stone gathers no moss at all".',
         "8", results={"word_count": "8"}),
    Task("07", 'Two things: what is 527 plus 396, and what is "window" backwards?',
         "923 wodniw", results={"add": "923", "reverse": "wodniw"}),
    Task("07", "Make a note that the dentist is at 14:15, and then tell me what my notes say.",
         "14:15", results={"save_note": "14:15", "list_notes": "14:15"}),
    Task("07", "Share 414 sweets equally among 9 children. How many does each get?",
         "46", results={"divide": "46"}),
    Task("07", 'Count the words in "time waits for no one", and take that number away from 200.',
         "195", results={"word_count": "5", "subtract": "195"}),
    Task("07", 'Reverse "market" and work out 19 * 26. Save the two results together in a note.',
         "", results={"reverse": "tekram", "multiply": "494", "save_note": "tekram 494"}),
    Task("07", "Multiply 34 by 15, then divide what you get by 6.",
         "85", results={"multiply": "510", "divide": "85"}),
]  # fmt: skip

TASK_SETS = {"lessons": TASKS, "tuning": TUNING, "reworded": REWORDED}
