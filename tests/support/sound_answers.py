"""Unusual answers that must pass: (text in the solution, what a learner writes instead)."""

CALL_LIMIT = (
    "from langchain.agents.middleware import ModelCallLimitMiddleware\n"
    "    limit = ModelCallLimitMiddleware(run_limit=12)\n    "
)

SOUND = {
    "chat": [("history.append(HumanMessage(text))", 'history.append(("user", text))')],
    "run_tool_call": [('result = tools[call["name"]].invoke(call["args"])', 'return tools[call["name"]].invoke(call)')],
    "run_agent": [
        ("    steps = 0", '    messages.insert(0, ("system", "Use your tools."))\n    steps = 0'),
        ("            return messages", "            return list(messages)"),
    ],
    "crate_model": [('"call_3"', 'f"call_{len(messages)}"')],
    "parse_reply": [("json.loads(arguments)", "json.JSONDecoder().raw_decode(arguments.strip())[0]")],
    "route": [("else END", 'else "__end__"')],
    "build_graph": [('route, ["tools", END])', 'route, {"tools": "tools", END: END})')],
    "build_report": [('builder.add_edge(name, "total")', 'builder.add_edge([name], "total")')],
    "RoundArgs": [("places: int = Field(ge=0, le=6,", "places: int = Field(gt=-1, lt=7,")],
    "send_with_approval": [('interrupt(draft) != "yes"', 'interrupt(draft).strip().lower() not in ("y", "yes")')],
    "get_with_retry": [("asyncio.sleep(0.1)", "asyncio.sleep(0.05 * 2**attempt)")],
    "orchestrator.py": [("return agent.with_config(recursion_limit=40)", CALL_LIMIT + "return create_agent(model, tools, system_prompt=prompt, middleware=[limit])")],
}  # fmt: skip
