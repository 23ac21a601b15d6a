"""Who may use the API, and what a browser may do with the page."""

import secrets

from fastapi import HTTPException, Request

from workshop.app import is_loopback

POLICY = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
COOKIE = "scout_token"


def admit(request: Request) -> None:
    token: str | None = request.app.state.token
    if not token:
        # Another site can point its own name at 127.0.0.1, and a proxy can make us public.
        if not is_loopback(request.url.hostname or ""):
            raise HTTPException(
                403, "To be reached by another name than localhost, set SCOUT_TOKEN."
            )
        return
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    if not secrets.compare_digest(
        (bearer or request.cookies.get(COOKIE, "")).encode(), token.encode()
    ):
        raise HTTPException(401, "The token is missing or wrong.", {"WWW-Authenticate": "Bearer"})
