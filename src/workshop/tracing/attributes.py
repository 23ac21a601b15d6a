"""The attributes of the course's spans."""

KIND, PROTOCOL, PROCESS = "workshop.kind", "workshop.protocol", "workshop.process"
INPUT, OUTPUT = "input.value", "output.value"
TOKENS_IN, TOKENS_OUT = "gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"


def conventional(name: str, kind: str, protocol: str) -> dict[str, str]:
    """What OpenTelemetry's GenAI and MCP conventions call such a span, for other viewers."""
    if kind == "model":
        return {"gen_ai.operation.name": "chat", "gen_ai.request.model": name}
    if kind == "run" or protocol == "A2A":
        return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    return tool | ({"mcp.method.name": "tools/call"} if protocol == "MCP" else {})
