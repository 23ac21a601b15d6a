"""Checks and hints for the further lessons."""

from collections.abc import Callable
from typing import Any

from workshop.exercises import checks, require_equal, require_type


def _trimmed(text: Any) -> str:
    require_type(text, str, "a string")
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


@checks(
    nudge="Three separate steps, each giving a new text. Only the first needs a regular expression.",
    approach="re.sub the thinking block away, as in the cell above. For each label, replace "
    '"**label**" with the label. Then keep the lines that do not start with three backticks.',
)
def undecorate(attempt: Callable[..., Any]) -> None:
    for text, expected, situation in [
        ("<think>a\nb</think>\nAction: x", "Action: x", "A thinking block can span lines."),
        (
            "<think>a</think>Action: x\n<think>b</think>",
            "Action: x",
            "Text between two thinking blocks must stay: use .*? and not .*",
        ),
        ("```text\nAction: x\n```", "Action: x", "Drop a fence's whole line, and keep its inside."),
        (
            "**Thought:** t\n**Action:** x\n**Action Input:** {}\n**Final Answer:** y",
            "Thought: t\nAction: x\nAction Input: {}\nFinal Answer: y",
            "All four labels can be bold.",
        ),
        (
            '**Action Input:** {"sum": "2 ** 8 ** 2"}',
            'Action Input: {"sum": "2 ** 8 ** 2"}',
            "Remove ** only around the labels, not inside arguments.",
        ),
    ]:
        require_equal(
            _trimmed(attempt(text)), expected, situation, kind="Removes too much or too little"
        )


@checks(
    nudge="Think in lines: which is the first that you do not want?",
    approach="Go through text.splitlines(), stop at the first line for which "
    'line.startswith("Observation:"), and join the ones before it.',
)
def cut_at_observation(attempt: Callable[..., Any]) -> None:
    mention = "Thought: I need an Observation: the count.\nAction: x"
    for text, expected, situation in [
        (
            "Action: x\nObservation: 1\nAction: y\nObservation: 2\nFinal Answer: 2",
            "Action: x",
            "All that follows the first made-up observation is built on it, so it must go too.",
        ),
        ("Final Answer: 42", "Final Answer: 42", "A reply with no observation stays whole."),
        (mention, mention, "Cut only where a line starts with the label."),
    ]:
        require_equal(_trimmed(attempt(text)), expected, situation, kind="Cuts in the wrong place")
