"""Scripted replies: only the model's turns are written in advance, never a tool's result."""

from collections.abc import Callable, Mapping, Sequence

from workshop.models import practice
from workshop.models.reply import Call, Reply
from workshop.models.request import BadRequest, Json, content_of, tool_results
from workshop.models.transport import Responder

SCRIPTED = "scripted"

Fixed = str | Call | Sequence[Call]
ScriptedTurn = Fixed | Callable[[list[str]], Fixed]
"""Text, one or more tool calls, or a function that makes either from the results so far."""

ScriptedReplies = Sequence[ScriptedTurn] | Mapping[str, Sequence[ScriptedTurn]]
"""The turns of any conversation, or turns by question: other questions go to the practice model."""


def scripted_responder(script: ScriptedReplies, repeat: bool = False) -> Responder:
    if isinstance(script, str):
        raise TypeError("Scripted replies are a list. Put square brackets around this one.")

    def respond(request: Json) -> tuple[str, Reply]:
        messages = request["messages"]
        if not isinstance(script, Mapping):
            return SCRIPTED, _next_reply(script, messages, repeat)
        asked = max((i for i, m in enumerate(messages) if m["role"] == "user"), default=0)
        for question, turns in script.items():
            if question in content_of(messages[asked]):
                return SCRIPTED, _next_reply(turns, messages[asked:], repeat)
        return practice.respond(request)

    return respond


def _next_reply(turns: Sequence[ScriptedTurn], messages: list[Json], repeat: bool) -> Reply:
    # The position in the list comes from the history, so that a cell can be run again.
    position = sum(message["role"] == "assistant" for message in messages)
    if not turns or (position >= len(turns) and not repeat):
        raise BadRequest(f"The script has {len(turns)} turn(s), and was asked for one more.")
    turn = turns[position % len(turns)]
    if callable(turn):
        turn = turn([result.text for result in tool_results(messages)])
    if isinstance(turn, str):
        return Reply(turn)
    return Reply(calls=(turn,) if isinstance(turn, Call) else tuple(turn))
