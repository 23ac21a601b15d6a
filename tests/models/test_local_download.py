"""The download, against a hub on loopback.

Like the real one, it redirects a large file to its storage, with `X-Linked-Size` and the SHA-256 as
`X-Linked-Etag`, and the storage honours `Range`.
"""

import hashlib
import random
import shutil
import ssl
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest
from support.certificate import write_certificate
from support.processes import free_port

from workshop import WorkshopError
from workshop.models.local.download import download
from workshop.models.local.files import DEFAULT, HubFile, hub_file, model_file
from workshop.settings import Settings

MODEL = b"GGUF" + random.Random(1).randbytes(300_000)
SOURCE = replace(DEFAULT, sha256=hashlib.sha256(MODEL).hexdigest())
PATHS = (
    f"/ggml-org/SmolLM3-3B-GGUF/resolve/{DEFAULT.revision}/SmolLM3-Q4_K_M.gguf",
    "/new/name/resolve/main/q4/m.gguf",
)


@pytest.fixture
def hub(tmp_path):
    state = SimpleNamespace(content=MODEL, stop_after=None, ranges=True, status=302, starts=[])
    state.tokens = set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.tokens.add((self.path == "/storage/blob", self.headers["Authorization"]))
            if self.path.startswith("/old/name/"):
                self.send_response(307)
                self.send_header("Location", self.path.replace("old", "new"))
                return self.end_headers()
            if self.path in PATHS:
                self.send_response(state.status)
                if state.status == 302:
                    self.send_header("Location", f"{state.storage}/storage/blob")
                    self.send_header("X-Linked-Size", str(len(MODEL)))
                    self.send_header("X-Linked-Etag", f'"{hashlib.sha256(MODEL).hexdigest()}"')
                self.send_header("Content-Length", "0")
                return self.end_headers()
            assert self.path == "/storage/blob"
            start = int(self.headers["Range"][6:-1]) * state.ranges
            state.starts.append(start)
            self.send_response(206 if state.ranges else 200)
            self.send_header("Content-Length", str(len(MODEL) - start))
            self.end_headers()
            self.wfile.write(state.content[start : state.stop_after])

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    url, state.storage = (f"http://127.0.0.1:{server.server_port}" for server in servers)
    state.settings = Settings(tmp_path, {"HF_ENDPOINT": url, "WORKSHOP_LOCAL_MEMORY_CHECK": "off"})
    state.servers = servers
    yield state
    for server in servers:
        server.shutdown(), server.server_close()


@pytest.fixture(autouse=True)
def no_hub_settings(monkeypatch):
    for name in ("HF_ENDPOINT", "HF_HUB_OFFLINE", "WORKSHOP_MODEL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def target(tmp_path):
    return tmp_path / "model.gguf"


def test_it_says_the_size_and_shows_progress_and_downloads_once(hub, target, caplog, capsys):
    download(SOURCE, target, hub.settings)
    download(SOURCE, target, hub.settings)
    assert (target.read_bytes(), hub.starts) == (MODEL, [0])
    assert "0.0 GB" in caplog.text and "100%" in capsys.readouterr().err


@pytest.mark.parametrize(("ranges", "second_start"), [(True, 100_000), (False, 0)])
def test_an_interrupted_download_goes_on(hub, target, ranges, second_start):
    hub.stop_after, hub.ranges = 100_000, ranges
    with pytest.raises(WorkshopError, match="from where it stopped"):
        download(SOURCE, target, hub.settings)
    assert not target.exists()
    hub.stop_after = None
    download(SOURCE, target, hub.settings)
    assert (target.read_bytes(), hub.starts) == (MODEL, [0, second_start])


def test_a_damaged_download_is_not_kept(hub, target):
    hub.content = MODEL[:-1] + b"?"
    with pytest.raises(WorkshopError, match="damaged"):
        download(SOURCE, target, hub.settings)
    hub.content = MODEL
    download(SOURCE, target, hub.settings)
    assert target.read_bytes() == MODEL


@pytest.mark.parametrize(("status", "said"), [(403, "local:FILE.gguf"), (200, "sign in")])
def test_a_refusal_or_a_hotel_network(hub, target, status, said):
    hub.status = status
    with pytest.raises(WorkshopError, match=said):
        download(SOURCE, target, hub.settings)


def test_behind_a_companys_own_certificate(hub, target, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), hub.servers[0]
    context.load_cert_chain(certificate := write_certificate(tmp_path / "company.pem"))
    server.get_request = lambda: _with_tls(context, *server.socket.accept())
    values = {"HF_ENDPOINT": f"https://127.0.0.1:{server.server_port}"}
    values["WORKSHOP_LOCAL_MEMORY_CHECK"] = "off"
    with pytest.raises(WorkshopError, match="(?i)certificate"):
        download(SOURCE, target, Settings(tmp_path, values))
    download(SOURCE, target, Settings(tmp_path, values | {"SSL_CERT_FILE": str(certificate)}))
    assert target.read_bytes() == MODEL


def _with_tls(context, connection, address):
    return context.wrap_socket(connection, server_side=True), address


def test_no_network(hub, target):
    hub.settings.from_file["HF_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(WorkshopError, match="Check your network"):
        download(SOURCE, target, hub.settings)


def test_too_little_disk(hub, target, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(WorkshopError, match="WORKSHOP_CACHE"):
        download(SOURCE, target, hub.settings)
    assert hub.starts == []


def test_another_model_from_a_renamed_repository_whose_token_stays_at_the_hub(hub, tmp_path):
    settings = hub.settings
    settings.from_file.update(
        WORKSHOP_MODEL="local:old/name/q4/m.gguf", HF_TOKEN="t", WORKSHOP_CACHE="c"
    )
    download(hub_file(settings), model_file(settings), settings)
    assert (tmp_path / "c/old/name/q4/m.gguf").read_bytes() == MODEL
    assert hub.tokens == {(False, "Bearer t"), (True, None)}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("", DEFAULT),
        (":a/b/c.gguf", HubFile("a/b", "c.gguf")),
        (":mine/b/c.gguf", None),
        (":a/b/../../c.gguf", None),
        (":C:/b/c.gguf", None),
        (":c.gguf", None),
    ],
)
def test_a_name_on_the_hub_or_a_file(tmp_path, given, expected):
    (tmp_path / "mine").mkdir()
    assert hub_file(Settings(tmp_path, {"WORKSHOP_MODEL": f"local{given}"})) == expected


@pytest.mark.parametrize(
    ("source", "settings", "said"),
    [
        (DEFAULT, {}, "has another file under that name"),
        (SOURCE, {"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE is set"),
        (SOURCE, {"WORKSHOP_LOCAL_MEMORY_CHECK": ""}, "of memory, and 0.5 GB is free"),
    ],
)
def test_what_is_refused_before_the_first_byte(hub, target, monkeypatch, source, settings, said):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5e8, total=1e9))
    hub.settings.from_file.update(settings)
    with pytest.raises(WorkshopError, match=said):
        download(source, target, hub.settings)
    assert hub.starts == []
