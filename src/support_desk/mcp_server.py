"""An MCP server whose tools know who is calling and what staff approved, and leave a receipt."""

import logging
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from mcp.server.fastmcp import Context, FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import CallToolResult, TextContent

from support_desk import approval, receipts, tracing
from support_desk.database import Run
from support_desk.middleware import reason
from support_desk.repeated_calls import signature
from support_desk.resources import Resources
from support_desk.tokens import verify_token

logger = logging.getLogger(__name__)


@dataclass
class _ToolCall:
    """The call that is running, as the receipt will show it."""

    customer: str
    text: str
    id: str = field(default_factory=lambda: uuid4().hex)
    changed: bool = False


_running: ContextVar[_ToolCall] = ContextVar("tool_call")


def _record_change(run: Run) -> None:
    if call := _running.get(None):
        call.changed = True
        receipts.record(run, call.id, call.customer, call.text)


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
        # A tool's write and its line on the receipt share a transaction, so a crash keeps both.
        self.db = desk.db.watched(_record_change)

    async def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        context = self.get_context()
        headers = _request(context).headers
        _running.set(call := _ToolCall(customer_of(context), f"Ran {signature(name, arguments)}."))
        with tracing.span(self.desk.tracer, self.name, f"execute_tool {name}", arguments, headers):
            try:
                result: Any = await super().call_tool(name, arguments)
            except ToolError as error:
                return _failure(name, error.__cause__ or error)
            blocks = result[0] if isinstance(result, tuple) else getattr(result, "content", result)
            tracing.set_output(text := " ".join(getattr(block, "text", "") for block in blocks))
            if call.changed:
                receipts.record(self.desk.db.run, call.id, call.customer, text or call.text)
            return result


def _failure(tool: str, error: BaseException) -> CallToolResult:
    """A `ValueError` is a refusal, written for the customer. Any other cause is for staff alone."""
    tracing.set_output(f"Error: {reason(error)}")
    if isinstance(error, ValueError | ToolError):
        text = reason(error)
    else:
        logger.warning("The tool %s failed: %s", tool, reason(error))
        text = f"The tool {tool} failed."
    return CallToolResult(content=[TextContent(type="text", text=text)], isError=True)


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
        # An approved call goes on the receipt even if its write is outside this database.
        call = _running.get()
        call.id, call.changed = str(claims["id"]), True
        return call.id
    return None


def ask_approval(tool: str, args: dict, summary: str) -> CallToolResult:
    """A tool's result that means: nothing was done, and staff must approve this call first."""
    request = {"id": uuid4().hex, "tool": tool, "args": args, "summary": summary}
    text = TextContent(type="text", text="Staff must approve this first.")
    return CallToolResult(content=[text], structuredContent={"approval_request": request})
