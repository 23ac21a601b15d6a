"""The tasks of `workshop eval`: the kinds of request that each module makes of a model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    module: str
    text: str
    answer: str
    """Words and numbers that the answer must have, each as a whole word."""
    tools: str
    """The tools that must run, in any process and any order, and no others."""
    before: str = ""
    """An earlier turn of the same conversation."""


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
