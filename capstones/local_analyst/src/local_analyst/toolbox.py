"""Starting the MCP servers, and deciding how much of each tool a model sees."""

import asyncio
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from local_analyst.paths import PACKAGE
from workshop import hold, stdio
from workshop.app import web_search
from workshop.settings import read_settings

Tools = dict[str, BaseTool]

APP_ONLY = ("decide", "load_articles", "column_names")
"""A model that could call `decide` could approve its own code."""
FILES = ("table", "articles")
"""Arguments that the app fills in. A model that could choose the path could read any file."""


def online_servers() -> list[str]:
    """The servers that talk to the internet, if the user has switched them on."""
    weather = read_settings().is_on("ANALYST_WEATHER")
    return ["weather"] * weather + ["web"] * web_search.is_on()


async def open_tools() -> Tools:
    names = ["math", "data", "graph", *online_servers()]
    scripts = {name: PACKAGE / "servers" / f"{name}_server.py" for name in names}
    client = MultiServerMCPClient({name: stdio(path) for name, path in scripts.items()})
    sessions = await asyncio.gather(*(hold(client, name) for name in scripts))
    return {tool.name: tool for session in sessions for tool in await load_mcp_tools(session)}


def tool_schemas(tools: Tools) -> list[dict[str, Any]]:
    """The tools as the model is told of them."""
    described = [
        convert_to_openai_tool(tool) for name, tool in tools.items() if name not in APP_ONLY
    ]
    for function in (tool["function"] for tool in described):
        schema = function["parameters"]
        function["parameters"] = {
            "type": "object",
            "properties": {k: v for k, v in schema["properties"].items() if k not in FILES},
            "required": [name for name in schema.get("required", []) if name not in FILES],
        }
    return described
