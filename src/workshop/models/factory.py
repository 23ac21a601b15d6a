"""The one place where a chat model is chosen."""

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from workshop.environment import prepare_environment
from workshop.models import practice, providers
from workshop.models.exchange import Source
from workshop.models.guard import guarded
from workshop.models.recording import REPLAY, replay_responder
from workshop.models.scripts import SCRIPTED, Script, script_responder
from workshop.models.transport import Responder, in_process_transport
from workshop.moved import renamed_in
from workshop.settings import PRACTICE, read_settings


def chat_model(script: Script | None = None) -> BaseChatModel:
    """The model that `WORKSHOP_MODEL` names. A script stands in for the practice model only."""
    settings = read_settings()
    if settings.model == PRACTICE:
        return in_process_model(PRACTICE, practice.respond) if script is None else scripted(script)
    if settings.model.startswith(f"{REPLAY}:"):
        path = settings.path(settings.model.partition(":")[2].strip())
        return in_process_model(REPLAY, replay_responder(path))
    prepare_environment()
    choice, record_to = providers.choose(settings), settings.get("WORKSHOP_RECORD")
    source = Source(str(choice), choice, settings.path(record_to) if record_to else None)
    return guarded(providers.create(choice, settings), source)


def scripted(script: Script, *, repeat: bool = False) -> BaseChatModel:
    """A model that plays these turns whatever the settings say. With `repeat`, for ever."""
    return in_process_model(SCRIPTED, script_responder(script, repeat))


def in_process_model(name: str, respond: Responder) -> BaseChatModel:
    """The real `ChatOpenAI`, talking to a function instead of a server."""
    transport = in_process_transport(respond)
    model = ChatOpenAI(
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
    return guarded(model, Source(name))


__getattr__ = renamed_in(__name__)
