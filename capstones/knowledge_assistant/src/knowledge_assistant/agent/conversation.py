"""One thread of talk, kept on disk. This is all that a screen needs of the agent."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from filelock import FileLock, Timeout
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.errors import GraphRecursionError
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from knowledge_assistant import library
from knowledge_assistant.agent.graph import build_graph
from knowledge_assistant.agent.stand_in import assistant_model
from knowledge_assistant.agent.turns import Turn, turns_in
from knowledge_assistant.places import data_folder
from knowledge_assistant.services.sending import Draft
from workshop import WorkshopError
from workshop.app import open_database

FORMAT = 1
MAX_QUESTION_LENGTH = 4000

Watcher = Callable[[Turn, str], None]
"""Told, as the work goes on, of the turn so far and of the answer's text so far."""


@dataclass(frozen=True)
class Pending:
    id: str
    draft: Draft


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
        with self._graph() as graph:
            return turns_in(graph.get_state(self._config).values.get("messages", []))

    def pending(self) -> Pending | None:
        """The draft that waits for a decision, if there is one."""
        with self._graph() as graph:
            stops = graph.get_state(self._config).interrupts
        return Pending(stops[0].id, Draft(**stops[0].value)) if stops else None

    def ask(self, question: str, watch: Watcher | None = None) -> Turn:
        """A draft that was still waiting is dropped, unsent."""
        if not 0 < len(question.strip()) <= MAX_QUESTION_LENGTH:
            raise WorkshopError(f"Ask a question of 1 to {MAX_QUESTION_LENGTH} characters.")
        with self._alone():
            return self._run({"messages": [HumanMessage(question.strip())]}, watch)

    def decide(
        self, pending: Pending, approved: Draft | None, watch: Watcher | None = None
    ) -> Turn:
        """Send this text in the draft's place, or with None, reject it."""
        with self._alone():
            if self.pending() != pending:  # a second click, or a second tab
                raise WorkshopError("That draft is no longer waiting, so nothing was done.")
            return self._run(Command(resume={"approved": approved and asdict(approved)}), watch)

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
                            text += event[0].text  # with no passage, `conclude` will replace it
                        if watch:
                            watch(turn, text)
            except GraphRecursionError:
                raise WorkshopError("The model kept searching, and was stopped.") from None
        return turn

    @contextmanager
    def _graph(self) -> Iterator[CompiledStateGraph]:
        with open_database(data_folder() / "conversations.db", FORMAT) as database:
            yield build_graph(self._model or assistant_model(), self._search, SqliteSaver(database))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        name = hashlib.sha256(self.thread.encode()).hexdigest()[:16]
        try:
            lock = FileLock(data_folder() / "locks" / name).acquire(timeout=10)
        except Timeout:
            raise WorkshopError("This conversation is busy with another question.") from None
        with lock:
            yield
