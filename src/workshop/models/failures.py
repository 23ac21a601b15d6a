"""What a failed model call means: one line for the user, and whether to try again."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from langchain_core.messages import AIMessage

from workshop.errors import WorkshopError, describe
from workshop.models.providers import TIMEOUT_SECONDS, ModelConfig
from workshop.moved import renamed_in

CHOOSE_A_TOOL_MODEL = "Set WORKSHOP_MODEL in .env to a model that is trained for tool calls."


class ModelCallError(WorkshopError):
    def __init__(self, what: str, fix: str, retries: int = 0, wait: float | None = None) -> None:
        super().__init__(f"{what} {fix}".strip())
        self.what, self.retries, self.wait = what, retries, wait


def explain(error: Exception, model: ModelConfig) -> ModelCallError:
    if isinstance(error, ModelCallError):
        return error
    status, said = _status(error), model.hide_key(server_message(error))[:300]
    kinds = " ".join(type(cause).__name__ for cause in _causes(error))
    who = f"The model {model}"
    if status == 401 or status in (400, 403) and re.search(r"api.key", said, re.I):
        # The server's own words are left out: they often quote part of the key.
        return ModelCallError(
            f"{who} refused the key ({status}).", f"Check {model.key_name} in .env."
        )
    if re.search(r"not support.{0,12}(tool|function)|support tool|tool.*(requires|not supp)", said):
        return ModelCallError(
            f"{who} cannot call tools. Its server said: {said}", CHOOSE_A_TOOL_MODEL
        )
    if status in (404, 410) or re.search("decommission|retired|model_not_found", said):
        fix = "Set WORKSHOP_MODEL in .env to a model that your key can use."
        if model.provider == "ollama":
            fix = f"Run: ollama pull {model.name}"
        elif model.base_url:
            fix = "Check WORKSHOP_MODEL in .env, and WORKSHOP_BASE_URL, which often ends in /v1."
        return ModelCallError(f"{who} was not found ({status}).", fix)
    if status == 402 or "insufficient_quota" in str(getattr(error, "body", "")):
        return ModelCallError(
            f"{who} has no credit left.", "Add some, or use another key or model."
        )
    if status == 429:
        fix = "Wait a minute, or use a key that fewer people share."
        return ModelCallError(f"{who} is rate-limited (429).", fix, 5, _retry_after(error))
    if status and status >= 500:
        fix = f"Try again later, or use another model. Its server said: {said}"
        return ModelCallError(f"{who} had a server error ({status}).", fix, 2, _retry_after(error))
    if status and status >= 400:
        return ModelCallError(f"{who} refused the request ({status}): {said}", "")
    if re.search("Connect(Error|Timeout)|ConnectionRefused|ClientConnector|ProxyError", kinds):
        fix = "Is its server running? Check WORKSHOP_BASE_URL, your network and any proxy."
        return ModelCallError(f"{who} could not be reached at {model.where}.", fix, 1)
    if "Timeout" in kinds:
        return ModelCallError(
            f"{who} sent nothing for up to {TIMEOUT_SECONDS} s.", "Try a faster one."
        )
    if re.search("ProtocolError|ReadError|Connection|Payload", kinds):
        return incomplete_reply(model)
    reason = model.hide_key(" ".join(describe(error).split()))[:300]
    return ModelCallError(f"{who} failed. {reason}", "Run `workshop doctor` to test it.")


def incomplete_reply(model: ModelConfig) -> ModelCallError:
    return ModelCallError(
        f"The reply of {model} was cut short.", "Check your network; try again.", 2
    )


def reply_error(reply: AIMessage, tools: list[str], model: ModelConfig) -> ModelCallError | None:
    """What would make an agent end on this reply with no answer, or with a false one."""
    who = f"The model {model}"
    if reply.invalid_tool_calls:
        name = reply.invalid_tool_calls[0]["name"]
        return ModelCallError(f"{who} wrote broken JSON for {name}.", CHOOSE_A_TOOL_MODEL, 2, 0)
    if reply.tool_calls or reply.additional_kwargs.get("refusal"):
        return None
    if not (text := str(reply.text).strip()):
        return ModelCallError(f"{who} sent an empty reply.", "Reword the request; try again.", 2, 0)
    printed = re.match(r'(?:<\|?\w+\|?>|```\w*|\s|\[)*\{.{0,30}?"name":\s*"([\w-]+)"', text, re.S)
    if printed and printed[1] in tools:
        return ModelCallError(f"{who} printed its tool call as text.", CHOOSE_A_TOOL_MODEL, 1, 0)
    return None


def server_message(error: BaseException) -> str:
    """The message in an error's body, on one line."""
    body: Any = getattr(error, "body", None)
    if isinstance(body, str):
        with suppress(ValueError):
            body = json.loads(body)
    while isinstance(body, dict):
        body = body.get("message") or body.get("error")
    return " ".join(str(body or error).split())


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(8):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _status(error: Exception) -> int | None:
    codes = (
        getattr(cause, name, None) for cause in _causes(error) for name in ("status_code", "code")
    )
    return next((code for code in codes if isinstance(code, int) and code >= 100), None)


def _retry_after(error: Exception) -> float | None:
    for cause in _causes(error):
        response = getattr(cause, "response", getattr(cause, "raw_response", None))
        if value := getattr(response, "headers", {}).get("retry-after"):
            with suppress(ValueError):
                return max(0.0, float(value))
            with suppress(ValueError):
                return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


__getattr__ = renamed_in(__name__)
