"""An OpenAI-compatible server on loopback. The practice model writes its replies."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx2

from workshop.models import practice
from workshop.models.transport import completion_response

KEY = "sk-made-up-for-tests-1234"


class Body(dict):
    """A request's JSON object, with the path that it was sent to."""

    path = ""


def well_behaved(body):
    return completion_response(body, lambda request: ("test-model", practice.respond(request)[1]))


def saying(reply):
    return lambda body: completion_response(body, lambda _: ("test-model", reply))


def failing(status, message, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    error = {"message": message, "code": status}
    return lambda _: httpx2.Response(status, json={"error": error}, headers=headers)


def in_turn(*answers):
    """Each answer once, and the last from then on."""
    waiting = list(answers)
    return lambda body: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(body)


def use(course, server, model="openai:m", more=""):
    settings = f"WORKSHOP_MODEL={model}\nWORKSHOP_BASE_URL={server}\nWORKSHOP_API_KEY={KEY}\n"
    (course / ".env").write_text(settings + more)


@contextmanager
def provider(answer=well_behaved):
    """`answer` takes a request's body and gives an `httpx2.Response`."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if body and "json" in self.headers.get("content-type", ""):
                body = json.loads(body)
            if isinstance(body, dict):
                body = Body(body)
                body.path = self.path
            seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            response = answer(body)
            self.send_response(response.status_code)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.content)

        do_GET = do_PATCH = do_POST

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        try:
            yield SimpleNamespace(root=root, url=f"{root}/v1", seen=seen)
        finally:
            server.shutdown()
