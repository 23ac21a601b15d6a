import asyncio
import io
import os
import re
from pathlib import Path

import httpx2
import pytest
from langchain_mcp_adapters.client import MultiServerMCPClient
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from rich.console import Console
from support.processes import one_json_line, workshop
from support.provider import provider

from workshop import connect, hold, home, script, start, trace
from workshop.views.display import run_view
from workshop.views.terminal import terminal_tree
from workshop.views.trace_text import tree_text


@pytest.mark.slow
def test_one_trace_id_reaches_a_collector_and_langsmith_from_every_process(course):
    with provider(lambda _: httpx2.Response(200, json={})) as receiver:
        (course / ".env").write_text(
            f"OTEL_EXPORTER_OTLP_ENDPOINT={receiver.root}\nLANGSMITH_TRACING=true\n"
            f"LANGSMITH_ENDPOINT={receiver.root}\nLANGSMITH_API_KEY=made-up"
        )
        env = {name: value for name, value in os.environ.items() if name != "LANGSMITH_TRACING"}
        report = one_json_line(workshop("demo", "--json", env=env))
    spans = {
        span.span_id: (span, {pair.key: pair.value for pair in span.attributes})
        for request in receiver.seen
        if request.path == "/v1/traces"
        for resource in ExportTraceServiceRequest.FromString(request.body).resource_spans
        for span in resource.scope_spans[0].spans
    }
    assert {span.trace_id.hex() for span, _ in spans.values()} == {report["trace_id"]}
    assert len({facts["workshop.process"].string_value for _, facts in spans.values()}) == 6
    [(span, facts)] = [
        s for s in spans.values() if s[1]["workshop.process"].string_value == "math_server"
    ]
    assert (facts["input.value"].string_value, facts["output.value"].string_value) == (
        '{"a": 15, "b": 4}',
        "60",
    )
    assert facts["mcp.method.name"].string_value == "tools/call"
    operations = {f["gen_ai.operation.name"].string_value for _, f in spans.values()}
    assert operations == {"chat", "execute_tool", "invoke_agent"}
    path = []
    while span.parent_span_id:
        span, _ = spans[span.parent_span_id]
        path.append(span.name)
    assert path == ["multiply", "math", "ask_math_agent", "orchestrator"]
    assert sum("gen_ai.usage.input_tokens" in facts for _, facts in spans.values()) == 8

    runs = "".join(str(request.body) for request in receiver.seen if "/runs" in request.path)
    assert re.search(r"name\W+multiply", runs)  # a run that only the specialist makes
    assert len(set(re.findall(r"trace_id\W+([\da-f-]{36})", runs))) == 1


async def test_mcp_over_http_with_an_error_and_nothing_left_on_disk():
    server = await start(script("05_mcp/math_server.py"), "--port", "0")
    session = await hold(MultiServerMCPClient({"m": {"transport": "http", "url": server.url}}), "m")
    await session.call_tool("add", {"a": 1, "b": 1})
    with trace() as run:
        await session.call_tool("divide", {"a": 1, "b": 0})
    assert [(step.protocol, step.failed) for step in run.steps] == [
        ("", False),
        *[("MCP", True)] * 2,
    ]
    assert run.steps[-1].pid != os.getpid() and "by zero" in run.steps[-1].output
    assert '"traceparent": "…"' in run_view(run, "wire").text
    assert list((home() / "traces").iterdir()) == []


async def test_a_killed_specialist_leaves_its_unfinished_steps_and_markup_stays_text():
    server = await start(Path(__file__).parents[1] / "support/odd_agent.py")
    tool = (await connect(server.url)).as_tool()
    with trace() as run:
        asking = asyncio.create_task(tool.ainvoke({"task": "sleep <i>[red]\x1b[2J"}))
        async with asyncio.timeout(30):
            while "rest" not in [step.name for step in run.steps]:
                await asyncio.sleep(0.05)
        assert run.steps[1].protocol == "A2A"  # while it is still running
        server.stop()
        await asking
    assert "tool rest(seconds=600) (not finished)" in tree_text(run.root)
    assert run.steps[1].failed
    for form in ("timeline", "sequence", "steps", "wire"):
        assert "<i>" not in run_view(run, form).rich["text/html"]
    shown = "".join(cell.plain for cell in terminal_tree(run.root).columns[0].cells)
    assert "[red]" in shown and "\x1b" not in shown
    narrow = Console(width=40, file=io.StringIO())
    narrow.print(terminal_tree(run.root))
    assert [len(line) for line in narrow.file.getvalue().splitlines()] == [40] * len(run.steps)
