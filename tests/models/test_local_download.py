"""The download, against a hub on loopback.

Like the real one, it redirects a large file to its storage, with `X-Linked-Size` and the SHA-256 as
`X-Linked-Etag`, and the storage honours `Range`.
"""

import hashlib
import random
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support.processes import free_port

from workshop import WorkshopError
from workshop.models.local.download import download

MODEL = b"GGUF" + random.Random(1).randbytes(300_000)


@pytest.fixture
def hub():
    state = SimpleNamespace(content=MODEL, stop_after=None, ranges=True, status=302, starts=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/ggml-org/SmolLM3-3B-GGUF/resolve/main/SmolLM3-Q4_K_M.gguf":
                self.send_response(state.status)
                if state.status == 302:
                    self.send_header("Location", "/storage/blob")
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

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "model.gguf"


def test_it_says_the_size_and_shows_progress_and_downloads_once(hub, target, caplog, capsys):
    download(target, hub.url)
    download(target, hub.url)
    assert (target.read_bytes(), hub.starts) == (MODEL, [0])
    assert "1.9 GB" in caplog.text and "100%" in capsys.readouterr().err


@pytest.mark.parametrize(("ranges", "second_start"), [(True, 100_000), (False, 0)])
def test_an_interrupted_download_goes_on(hub, target, ranges, second_start):
    hub.stop_after, hub.ranges = 100_000, ranges
    with pytest.raises(WorkshopError, match="from where it stopped"):
        download(target, hub.url)
    assert not target.exists()
    hub.stop_after = None
    download(target, hub.url)
    assert (target.read_bytes(), hub.starts) == (MODEL, [0, second_start])


def test_a_damaged_download_is_not_kept(hub, target):
    hub.content = MODEL[:-1] + b"?"
    with pytest.raises(WorkshopError, match="damaged"):
        download(target, hub.url)
    hub.content = MODEL
    download(target, hub.url)
    assert target.read_bytes() == MODEL


@pytest.mark.parametrize(("status", "said"), [(403, "local:FILE.gguf"), (200, "sign in")])
def test_a_refusal_or_a_hotel_network(hub, target, status, said):
    hub.status = status
    with pytest.raises(WorkshopError, match=said):
        download(target, hub.url)


def test_no_network(target):
    with pytest.raises(WorkshopError, match="Check your network"):
        download(target, f"http://127.0.0.1:{free_port()}")


def test_too_little_disk(hub, target, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(WorkshopError, match="WORKSHOP_CACHE"):
        download(target, hub.url)
    assert hub.starts == []
