"""The practice model as an OpenAI-compatible server, for scripts in other environments."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from workshop import serve_http
from workshop.models import completion_response, practice


async def complete(request: Request) -> Response:
    reply = completion_response(await request.json(), practice.respond)
    return Response(reply.content, reply.status_code, media_type=reply.headers["content-type"])


if __name__ == "__main__":
    serve_http(Starlette(routes=[Route("/v1/chat/completions", complete, methods=["POST"])]), "/v1")
