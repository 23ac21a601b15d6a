"""An MCP server that accepts the tokens of the authorization server whose address is in ISSUER."""

import os

import httpx
import jwt
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP
from starlette.applications import Starlette

from workshop.app import serve_app

ORDERS = {"ada": "1 saddle, 2 tyres", "ben": "1 bell"}  # invented


def read_token(token: str, key: jwt.PyJWK, issuer: str, audience: str) -> dict | None:
    """The token's claims, or None unless it is genuine, unexpired and meant for this server."""
    # BEGIN SOLUTION
    try:
        return jwt.decode(token, key, algorithms=["EdDSA"], issuer=issuer, audience=audience)
    except jwt.InvalidTokenError:
        return None
    # END SOLUTION


def my_orders() -> str:
    """List the orders of the user who is signed in."""
    return ORDERS.get(get_access_token().subject, "There are no orders.")


async def build(url: str) -> Starlette:
    issuer = os.environ["ISSUER"]
    key = jwt.PyJWK(httpx.get(f"{issuer}jwks").json()["keys"][0])

    class Verifier:
        async def verify_token(self, token: str) -> AccessToken | None:
            if claims := read_token(token, key, issuer, audience=url):
                scopes, client = claims["scope"].split(), claims["client_id"]
                return AccessToken(
                    token=token, client_id=client, scopes=scopes, subject=claims["sub"]
                )

    auth = AuthSettings(
        issuer_url=issuer,
        resource_server_url=url,
        required_scopes=["orders:read"],
        validate_token_resource=False,  # read_token checks the audience
    )
    mcp = FastMCP("orders", token_verifier=Verifier(), auth=auth, stateless_http=True)
    mcp.add_tool(my_orders)
    return mcp.streamable_http_app()


if __name__ == "__main__":
    serve_app(build, path="/mcp")
