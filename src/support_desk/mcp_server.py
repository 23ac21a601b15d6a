"""An MCP server whose tools know who is calling, and what staff have approved."""

import logging
from typing import Any
from uuid import uuid4

from mcp.server.fastmcp import Context, FastMCP
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import CallToolResult, TextContent

from support_desk import approval, tracing
from support_desk.resources import Resources
from support_desk.tokens import verify_token


class DeskServer(FastMCP):
    def __init__(self, name: str, desk: Resources) -> None:
        logging.basicConfig()  # or FastMCP sends the whole program's logs through rich
        # Stateless, so that any replica can take any call. The token replaces the Host check.
        super().__init__(
            name,
            stateless_http=True,
            json_response=True,
            streamable_http_path="/",
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            log_level="WARNING",
        )
        self.desk = desk

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        headers = _request(self.get_context()).headers
        with tracing.span(self.desk.tracer, self.name, f"execute_tool {name}", arguments, headers):
            result: Any = await super().call_tool(name, arguments)
            blocks = result[0] if isinstance(result, tuple) else getattr(result, "content", result)
            tracing.set_output(" ".join(getattr(block, "text", "") for block in blocks))
            return result


def _request(ctx: Context) -> Any:
    return ctx.request_context.request


def customer_of(ctx: Context) -> str:
    """From the request's token. It is no argument of the tool, so a model cannot choose it."""
    return str(_request(ctx).user.username)


def approval_id(ctx: Context, tool: str, args: dict) -> str | None:
    """The approval's id, if staff signed exactly this call for this customer."""
    assert isinstance(ctx.fastmcp, DeskServer)
    token = _request(ctx).headers.get("x-approval", "")
    claims = verify_token(ctx.fastmcp.desk.secret, approval.AUDIENCE, token)
    if claims and (claims["sub"], claims["tool"], claims["args"]) == (customer_of(ctx), tool, args):
        return str(claims["id"])
    return None


def ask_approval(tool: str, args: dict, summary: str) -> CallToolResult:
    """A tool's result that means: nothing was done, and staff must approve this call first."""
    request = {"id": uuid4().hex, "tool": tool, "args": args, "summary": summary}
    text = TextContent(type="text", text="Staff must approve this first.")
    return CallToolResult(content=[text], structuredContent={"approval_request": request})
