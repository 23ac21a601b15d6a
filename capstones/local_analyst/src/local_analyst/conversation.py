"""The user's actions: ask, decide on code, and attach a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall
from langgraph.errors import GraphRecursionError

from local_analyst.manager import build_manager, files_of, report_in, use_tool
from local_analyst.memory import open_memory
from local_analyst.paths import keep_upload
from local_analyst.report import Proposal
from local_analyst.tables.cells import require_readable
from local_analyst.toolbox import Tools
from workshop import WorkshopError, chat_model
from workshop.app import answer_approval
from workshop.models import text_of

MAX_QUESTION_LENGTH = 4000
ATTACH_TOOLS = {"table": "profile", "articles": "load_articles"}


@dataclass(frozen=True)
class Snapshot:
    messages: list[BaseMessage]
    proposal: Proposal | None
    files: dict[str, str]


@dataclass(frozen=True)
class Conversation:
    tools: Tools
    thread: str

    async def read(self) -> Snapshot:
        async with self._manager() as manager:
            state = await manager.aget_state(self._config)
        proposal = Proposal(**state.interrupts[0].value) if state.interrupts else None
        return Snapshot(state.values.get("messages", []), proposal, files_of(state.values))

    async def ask(self, question: str) -> Snapshot:
        """Asking something new drops any code that was waiting. It never runs."""
        if not question.strip():
            raise WorkshopError("Type a question first.")
        if len(question) > MAX_QUESTION_LENGTH:
            raise WorkshopError(
                f"That is over {MAX_QUESTION_LENGTH:,} characters. Attach data as a file."
            )
        return await self._run({"messages": [HumanMessage(question)]})

    async def decide(self, ticket: str, approved: bool) -> Snapshot:
        """The ticket ties a click to the code that was on the screen, and to no later code."""
        async with self._manager() as manager:
            state = await manager.aget_state(self._config)
        return await self._run(
            answer_approval(state, lambda one: one.value["ticket"] == ticket, approved)
        )

    async def attach(
        self, file: Path, kind: str = "table", options: dict[str, str] | None = None
    ) -> Snapshot:
        """Use this file from now on, if it can be read. No model is asked, so any model will do."""
        require_readable(file)
        copy = keep_upload(file, options)
        look = ToolCall(name=ATTACH_TOOLS[kind], args={}, id="attached")
        result = await use_tool(self.tools, look, {kind: str(copy)})
        if result.status == "error":
            raise WorkshopError(text_of(result).removeprefix("Error: "))
        shown = {"evidence": report_in(result)["evidence"]}
        said = [
            HumanMessage(f"Attached {file.name}"),
            AIMessage(text_of(result), response_metadata=shown),
        ]
        async with self._manager() as manager:
            update = {"messages": said, kind: str(copy)}
            await manager.aupdate_state(self._config, update, as_node="think")
        return await self.read()

    async def read_again(self, **options: str) -> Snapshot:
        """Read the current table with these choices, such as `sheet`, from now on."""
        table = Path((await self.read()).files["table"])
        require_readable(table)
        return await self.attach(table, options={k: v for k, v in options.items() if v})

    @property
    def _config(self) -> dict[str, Any]:
        return {"configurable": {"thread_id": self.thread}}

    @asynccontextmanager
    async def _manager(self) -> AsyncIterator[Any]:
        async with open_memory() as saver:
            yield build_manager(chat_model, self.tools, saver)

    async def _run(self, given: Any) -> Snapshot:
        async with self._manager() as manager:
            try:
                await manager.ainvoke(given, self._config)
            except GraphRecursionError:
                raise WorkshopError(
                    "The model kept calling tools. Reword the question, or try another model."
                ) from None
        return await self.read()


def new_thread() -> str:
    return uuid4().hex
