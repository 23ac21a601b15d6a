"""The graph. The model chooses where to look; the edges decide what may be said and sent."""

import re
from dataclasses import asdict
from typing import Any, Literal
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, ToolCall
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, interrupt

from knowledge_assistant.agent import tools
from knowledge_assistant.agent.context import SEARCH_EVERYWHERE, context
from knowledge_assistant.agent.turns import Turn, turns_in
from knowledge_assistant.library import Search
from knowledge_assistant.services import sending
from knowledge_assistant.services.sending import REJECTED
from workshop import WorkshopError
from workshop.models import MalformedToolCall, refuse_if_repeated

DONT_KNOW = "I don't know. I found nothing about that in the sources that I searched."


class State(MessagesState):
    approved: dict[str, Any]
    """The draft as the user approved it, which may not be what the model wrote."""


def build_graph(
    model: BaseChatModel, search: Search, checkpointer: BaseCheckpointSaver | None = None
) -> CompiledStateGraph:
    with_tools = model.bind_tools(tools.tool_schemas())

    def next_reply(state: State) -> AIMessage:
        """The model's reply, or the app's own where the model's would lead nowhere."""
        turn = _this_turn(state)
        outcomes = AIMessage(" ".join(turn.outcomes))
        if turn.outcomes[-1:] == [REJECTED] and not turn.passages:
            return outcomes  # asked again, a small model looks for another way to send it
        try:
            reply = with_tools.invoke(context(state["messages"]))
        except MalformedToolCall:
            if turn.calls:
                raise
            return _search_everywhere(turn.question)
        if not reply.tool_calls and not turn.calls and not _only_asks(reply.text, turn):
            return _search_everywhere(turn.question)  # the model answered without searching
        if reply.tool_calls and all(map(turn.has_drafted, reply.tool_calls)):
            return outcomes  # the user has decided on these already
        return reply

    def think(state: State) -> Command[Literal["look", "conclude"]]:
        reply = next_reply(state)
        return Command(
            update={"messages": [reply]}, goto="look" if reply.tool_calls else "conclude"
        )

    def look(state: State) -> Command[Literal["think", "approve"]]:
        """Answers each waiting call in order, and stops at a draft."""
        turn = _this_turn(state)
        results: list[AnyMessage] = []
        said_by_user = "\n".join(each.question for each in turns_in(state["messages"]))
        reply = max(n for n, message in enumerate(turn.messages) if message.type == "ai")
        for call in turn.waiting:
            if refusal := refuse_if_repeated(call, turn.messages[:reply]):
                results.append(refusal.model_copy(update={"response_metadata": {"repeat": True}}))
                continue
            try:
                if call["name"] in tools.DRAFTS:
                    tools.draft_in(call)  # a broken draft goes back to the model, not to the user
                    return Command(update={"messages": results}, goto="approve")
                seen = Turn([*turn.messages, *results]).passages
                results.append(tools.run_search(call, search, seen, said_by_user))
            except WorkshopError as error:
                results.append(tools.result_of(call, str(error), status="error"))
        return Command(update={"messages": results}, goto="think")

    builder = StateGraph(State)
    for node in (think, look, approve, send, conclude):
        builder.add_node(node)
    builder.add_edge(START, "think")
    builder.add_edge("send", "look")
    builder.add_edge("conclude", END)
    return builder.compile(checkpointer).with_config(recursion_limit=25)


def approve(state: State) -> Command[Literal["send", "look"]]:
    call = _this_turn(state).waiting[0]
    decision = interrupt(asdict(tools.draft_in(call)))
    if decision["approved"]:
        return Command(update={"approved": decision["approved"]}, goto="send")
    return Command(update={"messages": [tools.result_of(call, REJECTED)]}, goto="look")


def send(state: State) -> dict[str, Any]:
    call = _this_turn(state).waiting[0]
    delivery = sending.deliver(sending.Draft(**state["approved"]))
    return {"messages": [tools.record_of(call, delivery)], "approved": {}}


def conclude(state: State) -> dict[str, list[AnyMessage]]:
    """With no passage behind it, the model's answer is replaced, however sure it sounds."""
    turn = _this_turn(state)
    said = turn.answer or ""
    if not turn.passages and (turn.outcomes or not _only_asks(said, turn)):
        asked = [sentence for sentence in _sentences(said) if _clarifies(sentence, turn)]
        answer = " ".join(turn.outcomes or [DONT_KNOW, *turn.failures, *asked])
        return {"messages": [AIMessage(answer, id=turn.messages[-1].id)]}
    return {"messages": []}


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n+", text.strip())


def _clarifies(sentence: str, turn: Turn) -> bool:
    """Whether it is a question that does not just repeat the user's."""
    return sentence.endswith("?") and not sentence.endswith(turn.question.strip())


def _only_asks(text: str, turn: Turn) -> bool:
    """A clarifying question states nothing, so it needs no passage."""
    return all(_clarifies(sentence, turn) for sentence in _sentences(text))


def _this_turn(state: State) -> Turn:
    return turns_in(state["messages"])[-1]


def _search_everywhere(question: str) -> AIMessage:
    calls = [
        ToolCall(name=name, args={"query": question}, id=uuid4().hex[:9])
        for name, (kind, _) in tools.SEARCHES.items()
        if kind != "web"
    ]
    return AIMessage("", tool_calls=calls, name=SEARCH_EVERYWHERE)
