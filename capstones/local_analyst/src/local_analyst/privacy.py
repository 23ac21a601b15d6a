"""Keeping data on this computer, and saying so when a setting sends it elsewhere."""

import os
from urllib.parse import urlsplit

from local_analyst.paths import neo4j_address
from local_analyst.toolbox import online_servers
from workshop.app import is_loopback
from workshop.settings import PRACTICE, RECORDED, read_settings

TELEMETRY_OFF = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    # Tracing that was switched on for the course would carry the user's data with it.
    "OTEL_SDK_DISABLED": "true",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


def switch_off_telemetry() -> None:
    """Call this before the libraries are imported. The servers inherit it."""
    os.environ.update(TELEMETRY_OFF)


def what_leaves() -> str:
    settings = read_settings()
    words = {"weather": "place names go to Open-Meteo", "web": "searches go to Tavily"}
    leaving = [words[name] for name in online_servers()]
    if not _is_local(settings.model, settings.get("WORKSHOP_BASE_URL")):
        leaving.insert(0, "questions, profiles and results go to the model's server")
    if (server := neo4j_address()) and not _on_loopback(server):
        leaving.append("queries and uploaded articles go to your Neo4j server")
    if not leaving:
        return "Nothing leaves this computer."
    return f"Leaving this computer: {'; '.join(leaving)}."


def _is_local(model: str, address: str | None) -> bool:
    provider = model.partition(":")[0].lower()
    if provider in (PRACTICE, RECORDED, "replay", "local"):
        return True
    if provider == "ollama":
        if model.endswith("cloud"):  # Ollama passes these models' requests on to its own service
            return False
        address = address or os.environ.get("OLLAMA_HOST") or "127.0.0.1"
    return bool(address and _on_loopback(address))


def _on_loopback(address: str) -> bool:
    return is_loopback(urlsplit(address if "//" in address else f"//{address}").hostname or "")
