"""The one place where a chat model is chosen."""

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from workshop.errors import WorkshopError
from workshop.models import practice
from workshop.models.scripts import SCRIPTED, Script, script_responder
from workshop.models.transport import Responder, local_transport
from workshop.settings import PRACTICE, read_settings


def chat_model(script: Script | None = None) -> BaseChatModel:
    """The model that `WORKSHOP_MODEL` names. A script stands in for the practice model only."""
    settings = read_settings()
    if settings.model == PRACTICE:
        return local_model(PRACTICE, practice.respond) if script is None else scripted(script)
    provider, _, name = settings.model.partition(":")
    if provider != "openai" or not name:
        raise WorkshopError(f"WORKSHOP_MODEL is {settings.model!r}. Use practice or openai:NAME.")
    key = settings.get("WORKSHOP_API_KEY") or settings.get("OPENAI_API_KEY") or "none"
    return ChatOpenAI(
        model=name, base_url=settings.get("WORKSHOP_BASE_URL"), api_key=SecretStr(key)
    )


def scripted(script: Script, *, repeat: bool = False) -> BaseChatModel:
    """A model that plays these turns whatever the settings say. With `repeat`, for ever."""
    return local_model(SCRIPTED, script_responder(script, repeat))


def local_model(name: str, respond: Responder) -> BaseChatModel:
    """The real `ChatOpenAI`, talking to a function instead of a server."""
    transport = local_transport(respond)
    return ChatOpenAI(
        model=name,
        api_key=SecretStr("none"),
        base_url="http://in-process.invalid/v1",
        http_client=httpx2.Client(transport=transport),
        http_async_client=httpx2.AsyncClient(transport=transport),
        http_socket_options=(),
        openai_proxy=None,
        use_responses_api=False,
        stream_usage=True,
        max_retries=0,
    )
