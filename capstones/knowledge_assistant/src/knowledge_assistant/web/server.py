"""Starting Streamlit, with its telemetry off."""

import socket
from pathlib import Path

from streamlit.web import bootstrap

from knowledge_assistant import library
from workshop import WorkshopError
from workshop.runtime.access import is_loopback, secret_for


def serve(host: str, port: int) -> None:
    password = secret_for(host, "KNOWLEDGE_PASSWORD")
    port = _free(host, port)
    if library.uses_sample():
        library.sample_index()  # now, so that no visitor waits for it
    options = {
        "server.address": host,
        "server.port": port,
        # On loopback there may be no password, so another site's name must not lead here.
        "server.allowedHosts": [host, "localhost"] if is_loopback(host) else [],
        "server.headless": True,
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": False,
        "client.toolbarMode": "minimal",
        "client.showErrorDetails": "type",
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
        "theme.primaryColor": "#7c3aed",
    }
    print(f"Open http://{host}:{port} (Ctrl+C stops it)", flush=True)
    bootstrap.load_config_options(options)
    page = Path(__file__).with_name("page.py")
    # The page runs in this process, so its arguments show in no process list.
    bootstrap.run(str(page), False, [password] if password else [], options)


def _free(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port)) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        raise WorkshopError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
