from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from mcp import McpError
from mcp.types import CallToolResult, ImageContent, TextContent

from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.checks.probes import answered, mcp_server, scratch_settings, use_tool

_HTTP_SPELLINGS = ("streamable_http", "streamable-http", "http")


@checks(
    "math_server.py",
    nudge="Copy `add` twice, decorator and docstring included, and change each copy.",
    approach="subtract returns a - b. divide raises ValueError(...) if b == 0, and otherwise "
    "returns a / b. Both go above the `if __name__` line. Save the file before you check.",
)
async def math_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for tool, a, b, expected in [
            ("add", 2, 5, 7),
            ("multiply", 2.5, 4, 10),
            ("subtract", 3, 10, -7),
            ("subtract", 2.5, 1, 1.5),
            ("divide", 7, 2, 3.5),
            ("divide", 1.5, -3, -0.5),
            ("divide", 0, 4, 0),
        ]:
            text, failed = await use_tool(session, tool, a, b)
            require(
                not failed,
                f"{tool}({a}, {b}) failed. Are its type hints Number? Does it refuse a good value? "
                f"{text:.300}",
            )
            require(text, f"{tool}({a}, {b}) gave nothing. Is a `return` missing?")
            require_equal(float(text), expected, f"For {tool}({a}, {b}):")
        text, failed = await use_tool(session, "divide", 1, 0)
        require(failed, f"divide(1, 0) gave {text!r} as a good result. Raise ValueError instead.")
        require(
            not text.endswith(": division by zero"),
            "divide(1, 0) fails with Python's default message. Raise a ValueError that explains it.",
        )


@checks(
    "text_server.py",
    nudge="A server has three parts: the FastMCP object, its tools, and the line that runs it.",
    approach='Start with mcp = FastMCP("text"). text[::-1] reverses, and len(text.split()) counts. '
    'End with `if __name__ == "__main__":` and mcp.run().',
)
async def text_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for tool, given, expected, advice in [
            ("reverse", "Café au lait", "tial ua éfaC", "Reverse the letters, not the words."),
            ("word_count", "one two three", "3", "Count words, not letters."),
            ("word_count", " wide   gaps\nhere ", "3", "split() with no argument copes with gaps."),
            ("word_count", "", "0", "An empty text has no words."),
        ]:
            text, _ = await use_tool(session, tool, given)
            require_equal(text, expected, f"For {tool}({given!r}): {advice}")


@checks(
    "notes_server.py",
    nudge="Each tool is one run_sql call from the lesson, and then a string for the model.",
    approach='save_note runs the INSERT and returns f"Saved: {text}". list_notes runs the SELECT, '
    "joins a line for each (id, text) row, and returns a sentence if there are no rows.",
)
async def notes_server(script: Path) -> None:
    notes = ["buy milk", 'Ada\'s "café"); --']
    with scratch_settings() as settings:
        async with mcp_server(script, settings) as session:
            text, failed = await use_tool(session, "list_notes")
            require(
                not failed, f"list_notes failed. Is it written, and does it return a str? {text}"
            )
            require(text.strip(), "With no notes, say so: an empty result puzzles a model.")
            for note in notes:
                text, failed = await use_tool(session, "save_note", note)
                require(
                    not failed,
                    f"Saving {note!r} failed. Pass the text as the value for a ?, and return a "
                    f"str. {text}",
                )
                require(
                    text.strip(), "save_note said nothing. Tell the model that the note is saved."
                )
        async with mcp_server(script, settings) as session:
            text, _ = await use_tool(session, "list_notes")
    require(
        all(note in text for note in notes),
        f"After a restart, list_notes should give the text of both {notes}, from the database. "
        f"It gave {text!r}.",
    )
    require(text.index(notes[0]) < text.index(notes[1]), "List the oldest note first.")


@checks(
    nudge="Build the text first. You need it whether the call worked or not.",
    approach="result = await session.call_tool(name, arguments). Join block.text for the blocks of "
    'result.content whose type is "text". If result.isError, raise RuntimeError(text).',
)
async def call_for_text(attempt: Callable[..., Any]) -> None:
    async def call_tool(name: str, arguments: dict[str, Any]) -> CallToolResult:
        blocks: list[Any] = [TextContent(type="text", text=text) for text in arguments["say"]]
        if name == "draw":
            blocks.insert(0, ImageContent(type="image", data="", mimeType="image/png"))
        return CallToolResult(content=blocks, isError=name == "fail")

    session = SimpleNamespace(call_tool=call_tool)
    text = await attempt(session, "echo", {"say": ["one", "two"]})
    require_type(text, str, "a string")
    require_equal(text, "one\ntwo", "A result can have several text blocks.")
    with Wrong.instead_of(
        AttributeError, 'An image block has no text. Keep the blocks whose type is "text".'
    ):
        require_equal(await attempt(session, "draw", {"say": ["cat"]}), "cat", "Skip the image.")
    try:
        await attempt(session, "fail", {"say": ["out of paper"]})
    except RuntimeError as error:
        require("out of paper" in str(error), "Put the server's error text in the RuntimeError.")
    else:
        raise Wrong("The result had isError set, and your function treated it as a success.")


@checks(
    "guide_server.py",
    nudge="Copy `topics` and `shorten`. Each new function takes `topic` and looks it up in RULES.",
    approach='Put @mcp.resource("guide://rules/{topic}") on a function with the argument topic. Put '
    "@mcp.prompt() on review(topic, text), which returns a string with RULES[topic] and text in it.",
)
async def guide_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for topic, rule in [("notes", "One fact"), ("numbers", "Give units")]:
            address, arguments = f"guide://rules/{topic}", {"topic": topic, "text": "It is 9 long."}
            try:
                resource = await answered(session.read_resource(address), address)
                prompt = await answered(session.get_prompt("review", arguments), "review")
            except McpError as error:
                raise Wrong(f"The server said: {error}. Check both decorators and names.") from None
            got = resource.contents[0].text
            asked = "\n".join(message.content.text for message in prompt.messages)
            require(got.startswith(rule), f"{address} should give that topic's rule; got {got!r}.")
            require(
                rule in asked and arguments["text"] in asked,
                f"The prompt should quote the rule on {topic} and the text; got {asked!r}.",
            )


@checks(
    nudge="Keep only the AIMessages first. Then their positions are the turns.",
    approach='Loop over enumerate(turns, 1), and over each turn\'s tool_calls. Keep an "add" with 0 '
    'in call["args"].values(), and a "multiply" with 1 there.',
)
def needless_calls(attempt: Callable[..., Any]) -> None:
    turns = [
        [("add", 1, 5), ("multiply", 0, 5), ("add", 0, 9)],
        [("subtract", 0, 4)],
        [("multiply", 7, 1), ("add", 7, 0)],
    ]
    messages: list[Any] = [HumanMessage("Go.")]
    for turn in turns:
        calls = [
            {"name": name, "args": {"a": a, "b": b}, "id": f"{name}{a}"} for name, a, b in turn
        ]
        messages += [AIMessage("", tool_calls=calls), ToolMessage("0", tool_call_id="any")]
    found = attempt([*messages, AIMessage("Done.")])
    require_type(found, list, "a list of (turn, call) pairs")
    require_equal(
        [(call["name"], *call["args"].values()) for _, call in found],
        [("add", 0, 9), ("multiply", 7, 1), ("add", 7, 0)],
        "Only adding 0 and multiplying by 1 are needless, with that number on either side.",
    )
    require_equal(
        [turn for turn, _ in found], [1, 3, 3], "Count only AIMessages, from 1. The turns:"
    )


@checks(
    nudge='Loop over config["mcpServers"].items(), and make a new dictionary for each server.',
    approach='{**server, "transport": ...} is a copy with one more key. Choose its value by whether '
    '"command" is in server.',
)
def for_old_client(attempt: Callable[..., Any]) -> None:
    local, web = {"command": "x", "args": ["y"], "env": {}}, {"url": "http://127.0.0.1:1/mcp"}
    config = {"mcpServers": {"local": dict(local), "web": dict(web)}}
    got = attempt(config)
    require_type(got, dict, "a dictionary")
    require_equal(sorted(got), ["local", "web"], "Return the servers by name, with no outer key.")
    require_equal(got["local"], {**local, "transport": "stdio"}, "Keep a server's other keys.")
    require(
        got["web"] in [{**web, "transport": name} for name in _HTTP_SPELLINGS],
        f'A server with a URL keeps it, and gets "streamable_http"; got {got["web"]}.',
    )
    require(config["mcpServers"]["web"] == web, "Leave config as it is: copy each server.")
