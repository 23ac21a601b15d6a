"""Starting Streamlit, with its telemetry off."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

import httpx
from streamlit.web import bootstrap

from knowledge_assistant import library
from workshop.app import is_loopback, print_json, say, secret_for
from workshop.processes import available_port, browser_url


def serve(host: str, port: int, as_json: bool) -> None:
    password = secret_for(host, "KNOWLEDGE_PASSWORD")
    port = available_port(host, port)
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
    Thread(target=_announce, args=(browser_url(host, port), as_json), daemon=True).start()
    bootstrap.load_config_options(options)
    page = Path(__file__).with_name("page.py")
    # The page runs in this process, so its arguments show in no process list.
    bootstrap.run(str(page), False, [password] if password else [], options)


def _announce(url: str, as_json: bool) -> None:
    """Give the address only once it answers. Streamlit has no hook for that moment."""
    while True:
        with suppress(httpx.TransportError):
            httpx.get(f"{url}/_stcore/health", trust_env=False)
            break
        time.sleep(0.1)
    say(f"Open {url} (Ctrl+C stops it)", as_json)
    if as_json:
        print_json({"url": url})
