"""The scout's one way to use a model: a question, no tools, and a count of what it cost.

The practice model cannot read prose, so with it every job is done by rules, and says so.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

import workshop.models
from company_scout.config import Prices
from company_scout.facts import Usage
from company_scout.replies import Reply, read_reply
from workshop.errors import WorkshopError, describe
from workshop.settings import PRACTICE, read_settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable

Form = TypeVar("Form", bound=BaseModel)

LOCAL_REPLY_TOKENS = 1500
"""The local model's usual limit is too low for all the facts of one website."""


class ModelOutputError(WorkshopError):
    """The model failed at a job, which its caller then does by rules."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the model {what}")


@dataclass
class Llm:
    name: str
    model: "BaseChatModel"
    prices: Prices = field(default_factory=Prices)
    spent: Usage = field(default_factory=Usage)

    async def ask(self, job: str, material: str) -> Reply:
        return read_reply((await self._call(self.model, job, material)).text)

    async def fill(self, form: type[Form], job: str, material: str) -> Form:
        """The form as the model filled it in, through the provider's own structured output."""
        model = self.model.with_structured_output(form.model_json_schema(), include_raw=True)
        try:
            return form.model_validate((await self._call(model, job, material))["parsed"])
        except ValidationError:
            raise ModelOutputError("did not reply in the form that was asked for") from None

    async def _call(self, model: "Runnable", job: str, material: str) -> Any:
        self.spent += Usage(calls=1)
        try:
            reply = await model.ainvoke([("system", job), ("user", material)])
        except Exception as error:  # each provider has errors of its own
            raise ModelOutputError(f"failed: {describe(error).rstrip('.')}") from error
        if used := (reply["raw"] if isinstance(reply, dict) else reply).usage_metadata:
            cost = used["input_tokens"] * self.prices.input
            cost += used["output_tokens"] * self.prices.output
            self.spent += Usage(tokens=used["total_tokens"], dollars=cost / 1_000_000)
        return reply


def configured_llm(prices: Prices) -> Llm | None:
    if (chosen := read_settings().model) == PRACTICE:
        return None
    model = workshop.chat_model()
    if chosen.partition(":")[0] == "local":
        model = model.model_copy(update={"max_tokens": LOCAL_REPLY_TOKENS})
    return Llm(workshop.models.model_name(), model, prices)
