"""The chat model that `DESK_MODEL` names."""

import os
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel

from support_desk.middleware import reason
from support_desk.settings import SetupError

RESPONSES_API = {
    # OpenAI's newer models take tools only on this API.
    "use_responses_api": True,
    # It stores each request unless told not to.
    "store": False,
}


def configured_model() -> BaseChatModel:
    if not (name := os.environ.get("DESK_MODEL", "").strip()):
        raise SetupError("Set DESK_MODEL to provider:model, and set that provider's key.")
    # Servers that imitate OpenAI, such as llama.cpp and Ollama, speak chat completions.
    other_server = os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
    options: dict[str, Any] = (
        RESPONSES_API if name.startswith("openai:") and not other_server else {}
    )
    try:
        return init_chat_model(name, **options)
    except Exception as error:
        raise SetupError(f"DESK_MODEL={name} cannot be used: {reason(error)}") from None
