"""One question's run of the code agent, paused before each piece of code."""

import contextlib
import secrets
from collections.abc import Generator
from typing import Any

from smolagents import ActionStep, AgentError, CodeAgent, ToolCall  # type: ignore[import-untyped]

from local_analyst.paths import keep_figure
from local_analyst.report import REJECTED, REJECTED_TITLE, Evidence, Proposal, Report, visible
from workshop.errors import describe


def events_of(agent: CodeAgent, question: str) -> Generator[Any, None, None]:
    """`agent.run(question, stream=True)`, but quiet when it is dropped halfway."""
    # Closed early, smolagents yields once more from a `finally`, which is a RuntimeError.
    events = agent.run(question, stream=True)
    try:
        for event in events:  # noqa: UP028
            yield event
    finally:
        with contextlib.suppress(RuntimeError):
            events.close()


class Analysis:
    """A streamed run yields its code just before it runs it. To wait, we stop asking for more."""

    def __init__(self, agent: CodeAgent, question: str, author: str) -> None:
        self.agent, self.author = agent, author
        self.events = events_of(agent, question)
        self.evidence: list[Evidence] = []
        self.proposed: set[str] = set()
        self.waiting_code = ""

    def advance(self) -> Report:
        """Run the code that is waiting, if any, and go on to the next code or the answer."""
        try:
            for event in self.events:
                if isinstance(event, ToolCall):
                    # smolagents takes no LangChain middleware, so this is its repeated-call guard.
                    if event.arguments in self.proposed:
                        return self._end(
                            "Error: That gave no answer, and the model wrote the same code again."
                        )
                    self.proposed.add(event.arguments)
                    self.waiting_code = event.arguments
                    proposal = Proposal(secrets.token_hex(16), event.arguments, self.author)
                    text = "Code was proposed. The user has not approved it, and it has not run."
                    return Report(text, list(self.evidence), proposal)
                if isinstance(event, ActionStep) and event.model_output is not None:
                    self._record(event)
                    if event.is_final_answer:
                        charts = len(self.agent.python_executor.figures)
                        drawn = f"\n(The user is shown {charts} chart(s).)" if charts else ""
                        return self._end(f"{event.action_output}{drawn}")
                    if event.step_number == self.agent.max_steps:
                        break  # smolagents would now ask for an answer that no code supports
        except AgentError as error:
            return self._end(f"Error: {describe(error.__cause__ or error)}")
        why = "reached no answer" if self.evidence else "wrote no code"
        return self._end(
            f"Error: The model {why} in {self.agent.max_steps} tries. "
            "Reword the question, or try another model."
        )

    def reject(self) -> Report:
        self.evidence.append(Evidence("code", REJECTED_TITLE, visible(self.waiting_code)))
        return self._end(REJECTED)

    def _record(self, step: ActionStep) -> None:
        if not step.code_action:
            return
        self.evidence.append(Evidence("code", f"Python that ran ({self.author})", step.code_action))
        if step.error:
            self.evidence.append(Evidence("code", "It failed", str(step.error)))
        printed = (step.observations or "").removeprefix("Execution logs:\n")
        if printed := printed.rpartition("Last output from code snippet:")[0].rstrip():
            self.evidence.append(Evidence("code", "It printed", printed))
        for png in self.agent.python_executor.figures:
            self.evidence.append(Evidence("figure", "A chart that the code drew", keep_figure(png)))

    def _end(self, text: str) -> Report:
        self.events.close()
        return Report(text, self.evidence)
