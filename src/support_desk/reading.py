"""The front desk's first step: a model reads the message into a form, and code acts on the form.

A small model that may do anything often does the wrong thing. The same model fills in a form well,
because the schema leaves it few choices. `shop/form.py` has this shop's form.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from pydantic import BaseModel, ValidationError

from support_desk.database import Database


@dataclass(frozen=True)
class Chat:
    """All that a form may use."""

    db: Database
    customer: str
    message: str
    earlier: str
    """The conversation so far. Empty at its start."""
    facts: list[str]
    team: dict[str, str]
    """Each member's name, with its description."""


@dataclass(frozen=True)
class Call:
    """A step: call one of the front desk's tools, and give the customer its result."""

    tool: str
    args: dict[str, Any]


@dataclass(frozen=True)
class HandOver:
    """A step: let the model work on the message with this member's tools."""

    member: str


Step = Call | HandOver | str
"""A string is said to the customer as it stands."""


@dataclass(frozen=True)
class Form:
    schema: Callable[[Chat], type[BaseModel]]
    prompt: Callable[[Chat], list[tuple[str, str]]]
    steps: Callable[[Any, Chat], Sequence[Step]]
    """What to do about a filled form."""


async def read(model: BaseChatModel, form: Form, chat: Chat) -> tuple[AIMessage, BaseModel | None]:
    """The model's reply, and the filled form. That is None if the model could not fill it."""
    schema = form.schema(chat)
    # Given the class itself, OpenAI's client would make the model write every optional field.
    reader = model.with_structured_output(schema.model_json_schema(), include_raw=True)
    # The tag keeps the JSON out of the answer that is streamed to the customer.
    reply: Any = await reader.ainvoke(form.prompt(chat), {"tags": ["nostream"]})
    try:
        return reply["raw"], schema.model_validate(reply["parsed"])
    except ValidationError:
        return reply["raw"], None
