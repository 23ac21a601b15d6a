"""An OpenAI-compatible server on loopback. The practice model writes its replies."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from workshop.models import practice
from workshop.models.transport import completion_response


def well_behaved(body):
    return completion_response(body, lambda request: ("test-model", practice.respond(request)[1]))


@contextmanager
def provider(answer=well_behaved):
    """`answer` takes a request's body and gives an `httpx2.Response`."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            response = answer(body)
            self.send_response(response.status_code)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.content)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        try:
            yield SimpleNamespace(root=root, url=f"{root}/v1", seen=seen)
        finally:
            server.shutdown()
