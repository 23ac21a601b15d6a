"""Preparing a process's environment variables for the libraries that read them."""

import os
from urllib.request import getproxies

from workshop.settings import read_settings

__all__ = ["prepare_environment"]

_READ_BY_LIBRARIES = ("LANGSMITH_", "LANGCHAIN_", "OTEL_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def prepare_environment() -> None:
    # Keys and the model are left out: once exported, an old value would hide an edited one.
    for name, value in read_settings().from_file.items():
        if name.startswith(_READ_BY_LIBRARIES):
            os.environ.setdefault(name, value)
    # The A2A SDK's own tracing adds some fifty spans to each task.
    os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
    _keep_loopback_direct()


def _keep_loopback_direct() -> None:
    """Stop a company proxy from capturing traffic between the course's own processes."""
    proxies = getproxies()
    exempt = [host for host in proxies.pop("no", "").split(",") if host]
    if not proxies or "*" in exempt:
        return
    # On macOS and Windows, setting any such variable hides the system's proxies, so keep those.
    for scheme, address in proxies.items():
        os.environ.setdefault(f"{scheme}_proxy", address)
    hosts = ",".join(dict.fromkeys([*exempt, "127.0.0.1", "localhost"]))
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = hosts
