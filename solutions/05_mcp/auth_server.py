"""An OAuth authorization server for the lesson. It asks for no password, so never deploy it.

The MCP SDK supplies the routes, and checks each request's client, redirect address and PKCE proof.
"""

import secrets
import time
from html import escape

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from mcp.server.auth.provider import AuthorizationCode, AuthorizationParams, construct_redirect_uri
from mcp.server.auth.routes import create_auth_routes
from mcp.server.auth.settings import ClientRegistrationOptions
from mcp.shared.auth import OAuthClientInformationFull as Client
from mcp.shared.auth import OAuthToken
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from workshop.app import serve_app

KEY = Ed25519PrivateKey.generate()
TOKEN_SECONDS = 3600
PAGE = """<form method="post"><p>{client} asks for: {scopes}. Allow it as:</p>
<button name="user" value="ada">Ada</button> <button name="user" value="ben">Ben</button></form>"""


class Provider:
    def __init__(self, issuer: str) -> None:
        self.issuer = issuer
        self.clients: dict[str, Client] = {}
        self.waiting: dict[str, tuple[Client, AuthorizationParams]] = {}
        self.codes: dict[str, AuthorizationCode] = {}

    async def register_client(self, client: Client) -> None:
        self.clients[client.client_id] = client

    async def get_client(self, client_id: str) -> Client | None:
        return self.clients.get(client_id)

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        """Where to send the user's browser."""
        ticket = secrets.token_urlsafe()
        self.waiting[ticket] = client, params
        return f"{self.issuer}consent?ticket={ticket}"

    async def consent(self, request: Request) -> Response:
        """Ask the user, then send their browser back to the client with a code."""
        if (ticket := request.query_params.get("ticket")) not in self.waiting:
            return HTMLResponse("This sign-in has ended. Start again.", 400)
        client, params = self.waiting[ticket]
        if request.method == "GET":
            name, scopes = client.client_name or "A client", " ".join(params.scopes or [])
            return HTMLResponse(PAGE.format(client=escape(name), scopes=escape(scopes)))
        del self.waiting[ticket]
        code = secrets.token_urlsafe()
        self.codes[code] = AuthorizationCode(
            **params.model_dump(exclude={"state", "scopes"}),
            code=code,
            scopes=params.scopes or [],
            client_id=client.client_id,
            subject=(await request.form()).get("user"),
            expires_at=time.time() + 60,
        )
        back = construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)
        return RedirectResponse(back, 303)

    async def load_authorization_code(self, client: Client, code: str) -> AuthorizationCode | None:
        return self.codes.pop(code, None)  # a code works once

    async def exchange_authorization_code(self, client: Client, code: AuthorizationCode):
        claims = {
            "iss": self.issuer,
            "aud": code.resource,
            "sub": code.subject,
            "client_id": client.client_id,
            "scope": " ".join(code.scopes),
            "exp": int(time.time()) + TOKEN_SECONDS,
        }
        return OAuthToken(access_token=jwt.encode(claims, KEY, "EdDSA"), expires_in=TOKEN_SECONDS)

    async def load_refresh_token(self, client: Client, token: str) -> None:
        """There are none: when a token expires, the user signs in again."""


async def public_keys(request: Request) -> Response:
    key = jwt.algorithms.OKPAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
    return JSONResponse({"keys": [key]})


async def build(url: str) -> Starlette:
    provider = Provider(f"{url}/")
    registration = ClientRegistrationOptions(enabled=True, default_scopes=["orders:read"])
    routes = create_auth_routes(provider, AnyHttpUrl(url), client_registration_options=registration)
    consent = Route("/consent", provider.consent, methods=["GET", "POST"])
    return Starlette(routes=[*routes, consent, Route("/jwks", public_keys)])


if __name__ == "__main__":
    serve_app(build)
