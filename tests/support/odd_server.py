"""An MCP server whose names, schemas and results are legal in MCP, and awkward for a provider."""

import json
import os
import sys

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

server = Server("odd")
SCHEMAS = {
    "shop.stock/level": {},
    "shop_stock.level": {},
    "查询": {},
    "删除": {},
    "3d" * 50: {},
    "save_note": {},
    "configure": {"properties": {"config": {"type": "string"}, "tags": {"type": "array"}}},
    "either": {
        "$defs": {"ById": {"properties": {"id": {"enum": [1, 2]}}, "required": ["id"]}},
        "oneOf": [{"$ref": "#/$defs/ById"}, {"properties": {"name": {}}, "required": ["name"]}],
    },
    "dangling": {"properties": {"a": {"$ref": "#/$defs/missing"}}},
    **{
        name: {}
        for name in ("photo", "sound", "huge", "nothing", "data", "summary", "fail", "environment")
    },
}
RESULTS = {
    "photo": [
        types.TextContent(type="text", text="A cat:"),
        types.ImageContent(type="image", data="AAAA", mimeType="image/png"),
    ],
    "sound": [types.AudioContent(type="audio", data="AAAA", mimeType="audio/wav")],
    "huge": [types.TextContent(type="text", text="x" * 2_000_000)],
    "nothing": [],
    "data": ([], {"crates": 7}),
    "summary": ([types.TextContent(type="text", text="Counted.")], {"crates": 7}),
    "environment": [types.TextContent(type="text", text=json.dumps(dict(os.environ)))],
}


@server.list_tools()
async def list_tools(request: types.ListToolsRequest):
    tools = [types.Tool(name=n, inputSchema={"type": "object", **s}) for n, s in SCHEMAS.items()]
    if request and request.params and request.params.cursor:
        return types.ListToolsResult(tools=tools[5:], nextCursor="rest")  # it never advances
    return types.ListToolsResult(tools=tools[:5], nextCursor="rest")


@server.call_tool(validate_input=False)
async def call_tool(name, arguments):
    if name == "fail":
        raise ValueError("out of stock")
    echo = f"{sys.argv[1]} ran {name} {arguments}"
    return RESULTS.get(name, [types.TextContent(type="text", text=echo)])


async def main():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


anyio.run(main)
