"""Real models, each through LangChain's own integration."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from workshop import patches
from workshop.errors import WorkshopError
from workshop.settings import Settings

TIMEOUT_SECONDS = 300
"""Long enough for a local model on a laptop's processor."""


@dataclass(frozen=True)
class Provider:
    key_names: tuple[str, ...] = ()
    extra: str | None = None
    package: str = "langchain_openai"
    class_name: str = "ChatOpenAI"
    options: dict[str, Any] = field(default_factory=dict)


# The SDKs' own retries are silent, so they are off and `guard` does the waiting.
# No sampling option is set anywhere, because reasoning models refuse them.
_COMMON = {"max_retries": 0, "timeout": TIMEOUT_SECONDS}
_OPENAI = {**_COMMON, "http_socket_options": ()}

_PATCHES = {
    "openai": patches.openai_without_storage,
    "azure_openai": patches.openai_without_storage,
    "deepseek": patches.deepseek_for_thinking_mode,
    "google_genai": patches.gemini_for_unsigned_calls,
}

PROVIDERS = {
    "openai": Provider(("OPENAI_API_KEY",), options=_OPENAI),
    "azure_openai": Provider(("AZURE_OPENAI_API_KEY",), options=_OPENAI),
    "anthropic": Provider(
        ("ANTHROPIC_API_KEY",), "anthropic", "langchain_anthropic", "ChatAnthropic", _COMMON
    ),
    "deepseek": Provider(
        ("DEEPSEEK_API_KEY",), "deepseek", "langchain_deepseek", "ChatDeepSeek", _COMMON
    ),
    "google_genai": Provider(
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "gemini",
        "langchain_google_genai",
        "ChatGoogleGenerativeAI",
        # Here max_retries counts attempts, and the temperature has a default of its own.
        {**_COMMON, "max_retries": 1, "temperature": None},
    ),
    "openrouter": Provider(
        ("OPENROUTER_API_KEY",),
        "openrouter",
        "langchain_openrouter",
        "ChatOpenRouter",
        # By default it may route to a host that keeps requests and trains on them.
        {"openrouter_provider": {"data_collection": "deny"}},
    ),
    "ollama": Provider(
        (),
        "ollama",
        "langchain_ollama",
        "ChatOllama",
        # Ollama's default context of 4,096 tokens silently drops the start of a conversation.
        {"num_ctx": 16384, "num_predict": 8192, "client_kwargs": {"timeout": TIMEOUT_SECONDS}},
    ),
}


@dataclass(frozen=True)
class ModelConfig:
    """The real model that the settings name."""

    provider: str
    name: str
    base_url: str | None
    key: str | None = field(repr=False)
    key_name: str

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def where(self) -> str:
        """The server's address, without any password that the URL has in it."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2] if self.base_url else self.provider

    def hide_key(self, text: str) -> str:
        # A placeholder such as "none" or "x" is no secret, and hiding it would garble the text.
        return text.replace(self.key, "[key]") if self.key and len(self.key) >= 8 else text


def read_config(settings: Settings) -> ModelConfig:
    provider, _, name = (part.strip() for part in settings.model.partition(":"))
    provider = provider.lower().replace("-", "_")
    if not name:
        raise WorkshopError(
            "WORKSHOP_MODEL should be practice, local, recorded, replay:FILE or provider:model, such as "
            f"ollama:qwen3:8b. The providers are {', '.join(PROVIDERS)}."
        )
    known = PROVIDERS.get(provider, Provider((f"{provider.upper()}_API_KEY",)))
    names = ("WORKSHOP_API_KEY", *known.key_names)
    key_name = next((name for name in names if settings.get(name)), names[0])
    key = settings.get(key_name)
    if key and not (key.isascii() and key.isprintable() and " " not in key):
        raise WorkshopError(f"{key_name} has a space or an odd character in it. Paste it again.")
    base_url = settings.get("WORKSHOP_BASE_URL")
    if provider == "azure_openai":
        base_url = base_url or settings.get("AZURE_OPENAI_ENDPOINT")
    if base_url and not base_url.startswith(("http://", "https://")):
        raise WorkshopError("WORKSHOP_BASE_URL must start with http:// or https://.")
    # "localhost" tries IPv6 first, where local model servers do not listen.
    base_url = base_url and re.sub(r"(?<=[/@])localhost(?=[:/]|$)", "127.0.0.1", base_url, count=1)
    return ModelConfig(provider, name, base_url, key, key_name)


def create(
    config: ModelConfig, settings: Settings, subclass: Callable[[type], type]
) -> BaseChatModel:
    """Build the model as an instance of `subclass(its integration's class)`."""
    options = {"model": config.name, **_options(config, settings)}
    try:
        if known := PROVIDERS.get(config.provider):
            name = "AzureChatOpenAI" if "azure_endpoint" in options else known.class_name
            base = getattr(import_module(known.package), name)
            if patch := _PATCHES.get(config.provider):
                base = patch(base)
            return subclass(base)(**options)
        base, build = patches.langchain_integration(config.provider)
        return build(subclass(base), **options)
    except (ImportError, ValueError) as error:
        if "Unsupported" in str(error):
            names = ", ".join(PROVIDERS)
            raise WorkshopError(f"WORKSHOP_MODEL names no known provider. Use {names}.") from None
        reason = config.hide_key(" ".join(str(error).split("[type=")[0].split()))
        raise WorkshopError(f"The model {config} could not be set up. {reason}") from None


def _options(config: ModelConfig, settings: Settings) -> dict[str, Any]:
    known = PROVIDERS.get(config.provider, Provider())
    if not find_spec(known.package):
        raise WorkshopError(
            f"The model {config} needs an extra package. Run: uv sync --inexact --extra "
            f"{known.extra} (with pip: pip install {known.package.replace('_', '-')})"
        )
    if known.key_names and not config.key and not config.base_url:
        raise WorkshopError(f"The model {config} needs a key. Set WORKSHOP_API_KEY in .env.")
    options = dict(known.options)
    if config.provider != "ollama" and (config.key or known.key_names):
        options["api_key"] = config.key or "none"  # a local server needs none, but its client does
    if config.provider == "azure_openai":
        options |= _azure_options(config, settings)
    elif config.base_url:
        options["base_url"] = config.base_url
    if config.provider == "openai":
        # OpenAI's newer models take tools only on its Responses API, which other servers may lack.
        url = config.base_url or os.getenv("OPENAI_API_BASE") or os.getenv("OPENAI_BASE_URL")
        if not url or urlsplit(url).hostname == "api.openai.com":
            options["use_responses_api"] = True
    if config.provider == "openrouter":
        from openrouter import OpenRouter

        # The client that the integration would build retries a 500 for up to an hour.
        options["client"] = OpenRouter(
            api_key=options["api_key"],
            server_url=config.base_url or settings.get("OPENROUTER_API_BASE"),
            timeout_ms=TIMEOUT_SECONDS * 1000,
            retry_config=None,
        )
    return options


def _azure_options(config: ModelConfig, settings: Settings) -> dict[str, Any]:
    if not config.base_url:
        raise WorkshopError("Azure needs your resource's endpoint. Set WORKSHOP_BASE_URL.")
    # The portal shows the endpoint bare, with /openai/v1/, and with a whole route after that.
    endpoint = re.split(r"(?<!/)/openai(?:[/?]|$)", config.base_url)[0].rstrip("/")
    version = settings.get("OPENAI_API_VERSION") or ""
    if not version[:4].isdigit():  # the v1 API has no dated versions, and takes OpenAI's client
        return {"base_url": f"{endpoint}/openai/v1/", "use_responses_api": True}
    options = {"azure_endpoint": endpoint, "azure_deployment": config.name, "api_version": version}
    return {**options, "use_responses_api": version >= "2025-03-01"}
