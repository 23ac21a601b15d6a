"""What a failed model call means: one line for the user, and whether to try again."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from workshop.errors import WorkshopError, describe
from workshop.models.providers import TIMEOUT_SECONDS, ModelConfig

CHOOSE_A_TOOL_MODEL = "Set WORKSHOP_MODEL in .env to a model that is trained for tool calls."

# Only wordings that mean "no tools at all". A 400 about one schema or option is something else.
_NO_TOOLS = re.compile(
    r"(does not|that) support (tools|tool use|(tool|function) calling)(?! with)"
    r"|^\W*(tools|tool use|(tool|function) calling)\W* (is|are) not (supported|enabled)"
    r"|requires --(jinja|enable-auto-tool-choice)",
    re.I,
)
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|input token count", re.I)


class ModelCallError(WorkshopError):
    """`retries` is how many more attempts are worth making, and `wait` the seconds before each."""

    def __init__(self, what: str, fix: str, retries: int = 0, wait: float | None = None) -> None:
        super().__init__(f"{what} {fix}".strip())
        self.what, self.retries, self.wait = what, retries, wait


class MalformedToolCall(ModelCallError):
    """The model was reached and tried to call a tool, but not in a form that can be run."""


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
    if "LengthFinishReasonError" in kinds:  # how OpenAI's SDK reports these for structured output
        return token_limit(model)
    if re.search("ContentFilterFinishReasonError|RefusalError", kinds):
        return refused(model)
    if _NO_TOOLS.search(said):
        return ModelCallError(
            f"{who} cannot call tools. Its server said: {said}", CHOOSE_A_TOOL_MODEL
        )
    if model.provider == "openrouter" and "data policy" in said:
        return ModelCallError(
            f"{who} is served only by hosts that store requests.", "Choose another model."
        )
    if status in (404, 410) or re.search("decommission|retired|model_not_found", said):
        fix = "Set WORKSHOP_MODEL in .env to a model that your key can use."
        if model.provider == "ollama":
            fix = f"Run: ollama pull {model.name}"
        elif model.base_url:
            fix = "Check WORKSHOP_MODEL in .env, and WORKSHOP_BASE_URL, which often ends in /v1."
        return ModelCallError(f"{who} was not found ({status}).", f"{fix} Its server said: {said}")
    if status == 402 or "insufficient_quota" in str(getattr(error, "body", "")):
        return ModelCallError(
            f"{who} has no credit left.", "Add some, or use another key or model."
        )
    if status in (400, 413) and _TOO_LONG.search(said):
        fix = 'Start a new conversation, ask a tool for less, or choose tools with "includeTools".'
        if model.provider == "local":
            fix += (
                " Or raise WORKSHOP_LOCAL_CONTEXT, and restart each notebook that uses the model."
            )
        return ModelCallError(
            f"{who} was sent more messages, tools and results than its context holds.",
            f"{fix} Its server said: {said}",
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
    if _error_body(error):
        return ModelCallError(f"{who} sent an error: {said}", _address_advice(model))
    reason = model.hide_key(" ".join(describe(error).split()))[:300]
    return ModelCallError(f"{who} failed. {reason}", _address_advice(model))


def incomplete_reply(model: ModelConfig) -> ModelCallError:
    return ModelCallError(
        f"The reply of {model} was cut short.", "Check your network; try again.", 2
    )


def token_limit(model: ModelConfig) -> ModelCallError:
    return ModelCallError(
        f"The model {model} reached its token limit before it finished its reply.",
        "Ask for less, start a new conversation, or raise the limit on its server.",
    )


def refused(model: ModelConfig, said: str = "") -> ModelCallError:
    said = model.hide_key(" ".join(said.split()))[:300]
    return ModelCallError(
        f"The model {model} declined to answer" + (f": {said}" if said else "."),
        "Reword the request.",
    )


def empty_stream(model: ModelConfig) -> ModelCallError:
    """An SDK that expects a stream reads any other body, even an error, as no events at all."""
    return ModelCallError(f"The model {model} sent no reply.", _address_advice(model), 1)


def server_message(error: BaseException) -> str:
    """The message in an error's body, on one line."""
    body = _error_body(error)
    return " ".join(str(body.get("message") or body or error).split())


def _error_body(error: BaseException) -> dict[str, Any]:
    """The `error` object that the server sent, wherever its SDK keeps it."""
    for cause in _causes(error):
        body: Any = getattr(cause, "body", None) or getattr(cause, "details", None)
        if isinstance(body, str):
            with suppress(ValueError):
                body = json.loads(body)
        while isinstance(body, dict) and body.get("error"):
            body = body["error"]
        # For an error inside a 200 response, langchain-openai raises ValueError(that object).
        if type(cause) is ValueError and cause.args and isinstance(cause.args[0], dict):
            body = cause.args[0]
        if body and isinstance(body, dict | str):
            return body if isinstance(body, dict) else {"message": body}
    return {}


def _address_advice(model: ModelConfig) -> str:
    if model.provider == "openai" and model.base_url and "/v1" not in model.base_url:
        return "Check WORKSHOP_BASE_URL: it probably needs /v1 at its end."
    return "Run `workshop doctor` to test it."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(8):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _status(error: Exception) -> int | None:
    """The HTTP status or, for an error that came with a 200, the code in its body."""
    codes = [
        getattr(cause, name, None) for cause in _causes(error) for name in ("status_code", "code")
    ]
    codes.append(_error_body(error).get("code"))
    return next((code for code in codes if isinstance(code, int) and 400 <= code < 600), None)


def _retry_after(error: Exception) -> float | None:
    for cause in _causes(error):
        response = getattr(cause, "response", getattr(cause, "raw_response", None))
        if value := getattr(response, "headers", {}).get("retry-after"):
            with suppress(ValueError):
                return max(0.0, float(value))
            with suppress(ValueError):
                return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    # Gemini has no such header. Its body has a google.rpc.RetryInfo, rounded down to seconds.
    if delay := re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", str(_error_body(error))):
        return float(delay[1]) + 1
    return None
