"""One conversation, saved on disk. The page and the command use the agent only through this."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.errors import GraphRecursionError
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Interrupt, StateSnapshot

from knowledge_assistant import library
from knowledge_assistant.agent.graph import build_graph
from knowledge_assistant.agent.memory import drop_older_checkpoints, open_memory
from knowledge_assistant.agent.stand_in import assistant_model
from knowledge_assistant.agent.tools import call_for, record_of
from knowledge_assistant.agent.turns import Turn, turns_in
from knowledge_assistant.paths import data_folder
from knowledge_assistant.services.sending import Draft, unknown_delivery
from workshop import WorkshopError
from workshop.app import answer_approval

MAX_QUESTION_LENGTH = 4000

Watcher = Callable[[Turn, str], None]
"""Called as the work goes on, with the turn so far and the answer's text so far."""


@dataclass(frozen=True)
class Pending:
    id: str
    draft: Draft


def _pending(request: Interrupt) -> Pending:
    return Pending(request.id, Draft(**request.value))


class Conversation:
    def __init__(
        self,
        thread: str,
        model: BaseChatModel | None = None,
        search: library.Search = library.search,
    ) -> None:
        self.thread, self._model, self._search = thread, model, search
        self._config: RunnableConfig = {"configurable": {"thread_id": thread}}

    def turns(self) -> list[Turn]:
        if self._state().next == ("send",):
            # If the lock is held, the send is still under way.
            with suppress(WorkshopError), self._locked(seconds=0):
                self._record_interrupted_send()
        return turns_in(self._state().values.get("messages", []))

    def pending(self) -> Pending | None:
        """The draft that waits for a decision, if there is one."""
        return next(map(_pending, self._state().interrupts), None)

    def ask(self, question: str, watch: Watcher | None = None) -> Turn:
        """A draft that was still waiting is dropped, unsent."""
        if not 0 < len(question.strip()) <= MAX_QUESTION_LENGTH:
            raise WorkshopError(f"Ask a question of 1 to {MAX_QUESTION_LENGTH} characters.")
        with self._locked():
            self._record_interrupted_send()
            return self._run({"messages": [HumanMessage(question.strip())]}, watch)

    def propose_again(self, draft: Draft, watch: Watcher | None = None) -> Turn:
        """Bring a draft back for approval, as after a send that failed."""
        said = [HumanMessage("Try that draft again."), AIMessage("", tool_calls=[call_for(draft)])]
        with self._locked():
            with self._graph() as graph:
                # The only edge from `send` leads to `look`, which finds the draft.
                graph.update_state(self._config, {"messages": said}, as_node="send")
            return self._run(None, watch)

    def decide(
        self, pending: Pending, approved: Draft | None, watch: Watcher | None = None
    ) -> Turn:
        """Send this text in the draft's place, or with None, reject it."""
        decision = {"approved": approved and asdict(approved)}
        with self._locked():
            resume = answer_approval(self._state(), lambda one: _pending(one) == pending, decision)
            try:
                return self._run(resume, watch)
            except WorkshopError as error:  # the model failed afterwards, which undoes no send
                raise WorkshopError(" ".join([*self.turns()[-1].outcomes, str(error)])) from error

    def _record_interrupted_send(self) -> None:
        """Call this with the lock held. A send that is still due then was cut off by a crash."""
        if (state := self._state()).next == ("send",):
            delivery = unknown_delivery(
                Draft(**state.values["approved"]), "The app stopped during the send."
            )
            record = record_of(turns_in(state.values["messages"])[-1].waiting[0], delivery)
            with self._graph() as graph:
                graph.update_state(self._config, {"messages": [record], "approved": {}}, "send")

    def _state(self) -> StateSnapshot:
        with self._graph() as graph:
            return graph.get_state(self._config)

    def _run(self, given: Any, watch: Watcher | None) -> Turn:
        turn, text = Turn([]), ""
        with self._graph() as graph:
            # Around a send, each step is saved at once, so that a crash cannot offer it again.
            events: Any = graph.stream(
                given,
                self._config,
                stream_mode=["values", "messages"],
                durability="sync" if isinstance(given, Command) else "exit",
            )
            try:
                with closing(events):
                    for mode, event in events:
                        if mode == "values":
                            turn, text = turns_in(event["messages"])[-1], ""
                        elif isinstance(event[0], AIMessage) and turn.passages:
                            # Only with a passage: `conclude` replaces any other answer.
                            text += event[0].text
                        if watch:
                            watch(turn, text)
            except GraphRecursionError:
                raise WorkshopError("The model kept searching, and was stopped.") from None
        drop_older_checkpoints(self.thread)
        return turn

    @contextmanager
    def _graph(self) -> Iterator[CompiledStateGraph]:
        with open_memory() as database:
            yield build_graph(self._model or assistant_model(), self._search, SqliteSaver(database))

    @contextmanager
    def _locked(self, seconds: float = 10) -> Iterator[None]:
        name = hashlib.sha256(self.thread.encode()).hexdigest()[:16]
        try:
            lock = FileLock(data_folder() / "locks" / name).acquire(timeout=seconds)
        except Timeout:
            raise WorkshopError("This conversation is busy with another question.") from None
        with lock:
            yield
