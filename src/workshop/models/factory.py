"""The one place where a chat model is chosen."""

import os

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from workshop.environment import prepare_environment
from workshop.models import practice, providers
from workshop.models.guard import guarded_subclass
from workshop.models.local import files, shared_server
from workshop.models.local.client import client_options
from workshop.models.model_call import Backend
from workshop.models.providers import ModelConfig
from workshop.models.recording import Recording, shipped_model
from workshop.models.scripted_replies import SCRIPTED, ScriptedReplies, scripted_responder
from workshop.models.transport import Responder, in_process_transport
from workshop.settings import PRACTICE, RECORDED, REPLAY, Settings, read_settings

RERECORD_VARIABLE = "WORKSHOP_RERECORD"
"""Set by `workshop record`, to the live model that takes the recordings' place."""


def chat_model(script: ScriptedReplies | None = None) -> BaseChatModel:
    """The model that `WORKSHOP_MODEL` names. Scripted replies replace only the practice model."""
    settings = read_settings()
    if settings.model == RECORDED and RERECORD_VARIABLE in os.environ:
        os.environ["WORKSHOP_MODEL"] = os.environ[RERECORD_VARIABLE]
    if settings.model == PRACTICE:
        return in_process_model(PRACTICE, practice.respond) if script is None else scripted(script)
    if settings.model.startswith(f"{REPLAY}:"):
        path = settings.path(settings.model.partition(":")[2].strip())
        return in_process_model(REPLAY, Recording.of_user(path).closest)
    if settings.model == RECORDED:
        return in_process_model(RECORDED, Recording.of_course().closest)
    if shared_server.prepare(settings):
        config = ModelConfig(files.LOCAL, files.model_name(settings), None, None, "")
        model = guarded_subclass(ChatOpenAI, _backend(config, settings))
        return model(model=config.name, **client_options(settings))
    return provider_model(providers.read_config(settings), settings)


def model_name() -> str:
    """What to call the configured model, or the one whose recordings play, in a message."""
    settings = read_settings()
    if settings.model == RECORDED:
        return shipped_model()
    return files.model_name(settings) if files.is_local(settings) else settings.model


def provider_model(config: ModelConfig, settings: Settings) -> BaseChatModel:
    """A real model, with retries, tracing and, if the settings ask for it, recording."""
    prepare_environment()
    backend = _backend(config, settings)
    return providers.create(config, settings, lambda base: guarded_subclass(base, backend))


def _backend(config: ModelConfig, settings: Settings) -> Backend:
    record_to = settings.get("WORKSHOP_RECORD")
    return Backend(str(config), config, settings.path(record_to) if record_to else None)


def recorded() -> BaseChatModel:
    """A real model's replies to the lessons' own requests, whatever the settings say."""
    if os.environ.get(RERECORD_VARIABLE):
        return chat_model()
    return in_process_model(RECORDED, Recording.of_course().closest)


def scripted(script: ScriptedReplies, *, repeat: bool = False) -> BaseChatModel:
    """A model that plays these turns whatever the settings say. With `repeat`, for ever."""
    return in_process_model(SCRIPTED, scripted_responder(script, repeat))


def in_process_model(name: str, respond: Responder) -> BaseChatModel:
    """The real `ChatOpenAI`, talking to a function instead of a server."""
    transport = in_process_transport(respond)
    return guarded_subclass(ChatOpenAI, Backend(name))(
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
