"""Signed tokens, which carry identity between services where no model can change it."""

import time
from typing import Any

import jwt
from starlette.authentication import SimpleUser
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def sign_token(
    secret: str, audience: str, subject: str, seconds: float = 3600, **claims: Any
) -> str:
    """A token that tells one service, the audience, on whose behalf it is being called."""
    standard = {"aud": audience, "sub": subject, "exp": time.time() + seconds}
    return jwt.encode(claims | standard, secret, algorithm="HS256")


def verify_token(secret: str, audience: str, token: str) -> dict | None:
    """The token's claims. None if it is forged, expired or meant for another service."""
    try:
        return jwt.decode(token, secret, algorithms=["HS256"], audience=audience)
    except jwt.InvalidTokenError:
        return None


def require_token(app: ASGIApp, secret: str, audience: str) -> ASGIApp:
    """Refuse requests without a valid token. The others get its subject as `request.user`."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        token = Headers(scope=scope).get("authorization", "").removeprefix("Bearer ")
        if claims := verify_token(secret, audience, token):
            await app({**scope, "user": SimpleUser(claims["sub"])}, receive, send)
        else:
            error = {"error": f"A valid token for {audience} is needed."}
            await JSONResponse(error, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guarded
