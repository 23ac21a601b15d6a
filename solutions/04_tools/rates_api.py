"""An unreliable web API, on this machine only. Its exchange rates are invented."""

import asyncio
from collections import Counter

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from workshop import serve_http

RATES = {"EUR": 0.9, "GBP": 0.8}
visits: Counter[str] = Counter()


async def rate(request: Request) -> Response:
    """`steady` answers, `flaky` fails two times in three, `slow` takes a minute, `down` fails."""
    mode, currency = request.path_params["mode"], request.path_params["currency"]
    visits[mode] += 1
    if currency not in RATES:
        return PlainTextResponse("No such currency.", 404)
    if mode == "down" or mode == "flaky" and visits[mode] % 3:
        return PlainTextResponse("Try again later.", 503)
    if mode == "slow":
        await asyncio.sleep(60)
    return JSONResponse({"rate": RATES[currency]})


async def offered(request: Request) -> Response:
    """A yes-or-no question, answered in the manner of a chatbot."""
    if request.path_params["currency"] in RATES:
        return PlainTextResponse("Great question! **Yes**, we now offer it [1]. Anything else?")
    return PlainTextResponse("I looked into this for you. No, not as of yesterday [2][3].")


if __name__ == "__main__":
    serve_http(
        Starlette(routes=[Route("/offered/{currency}", offered), Route("/{mode}/{currency}", rate)])
    )
