"""Checks and hints for the further lessons."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from mcp import ClientSession, McpError
from mcp.server import Server
from mcp.shared.memory import create_connected_server_and_client_session
from mcp.types import ElicitResult, ImageContent, TextContent, Tool

from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.probes import answered, mcp_server, use_tool
from workshop.processes.loading import load_script

_HTTP_SPELLINGS = ("streamable_http", "streamable-http", "http")


@checks(
    nudge="Build the text first. You need it whether the call worked or not.",
    approach="result = await session.call_tool(name, arguments). Join block.text for the blocks of "
    'result.content whose type is "text". If result.isError, raise RuntimeError(text).',
)
async def call_for_text(attempt: Callable[..., Any]) -> None:
    server: Any = Server("check")

    @server.list_tools()
    async def list_tools() -> list[Tool]:
        return [
            Tool(name=name, inputSchema={"type": "object"}) for name in ("echo", "draw", "fail")
        ]

    @server.call_tool()
    async def call_tool(name: str, arguments: dict[str, Any]) -> list[Any]:
        if name == "fail":
            raise OSError(*arguments["say"])
        picture = [ImageContent(type="image", data="", mimeType="image/png")] * (name == "draw")
        return [*picture, *(TextContent(type="text", text=text) for text in arguments["say"])]

    async with create_connected_server_and_client_session(server) as session:
        await _call_each_tool(attempt, session)


async def _call_each_tool(attempt: Callable[..., Any], session: ClientSession) -> None:
    text = await attempt(session, "echo", {"say": ["one", "two"]})
    require_type(text, str, "a string")
    require_equal(
        text, "one\ntwo", "A result can have several text blocks.", kind="Drops a text block"
    )
    with Wrong.instead_of(
        AttributeError,
        'An image block has no text. Keep the blocks whose type is "text".',
        kind="Does not skip an image",
    ):
        require_equal(
            await attempt(session, "draw", {"say": ["cat"]}),
            "cat",
            "Skip the image.",
            kind="Does not skip an image",
        )
    try:
        await attempt(session, "fail", {"say": ["out of paper"]})
    except RuntimeError as error:
        require(
            "out of paper" in str(error),
            "Put the server's error text in the RuntimeError.",
            kind="Loses the error's text",
        )
    else:
        raise Wrong(
            "The result had isError set, and your function treated it as a success.",
            kind="Ignores isError",
        )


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
                raise Wrong(
                    f"The server said: {error}. Check both decorators and names.",
                    kind="A resource or prompt is missing",
                ) from None
            got = resource.contents[0].text
            asked = "\n".join(message.content.text for message in prompt.messages)
            require(
                got.startswith(rule),
                f"{address} should give that topic's rule; got {got!r}.",
                kind="The resource is wrong",
            )
            require(
                rule in asked and arguments["text"] in asked,
                f"The prompt should quote the rule on {topic} and the text; got {asked!r}.",
                kind="The prompt is incomplete",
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
        kind="Picks the wrong calls",
    )
    require_equal(
        [turn for turn, _ in found],
        [1, 3, 3],
        "Count only AIMessages, from 1. The turns:",
        kind="Miscounts the turns",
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
    require_equal(
        sorted(got),
        ["local", "web"],
        "Return the servers by name, with no outer key.",
        kind="Keeps the outer key",
    )
    require_equal(
        got["local"],
        {**local, "transport": "stdio"},
        "Keep a server's other keys.",
        kind="Drops a server's keys",
    )
    require(
        got["web"] in [{**web, "transport": name} for name in _HTTP_SPELLINGS],
        f'A server with a URL keeps it, and gets "streamable_http"; got {got["web"]}.',
        kind="Picks the wrong transport",
    )
    require(
        config["mcpServers"]["web"] == web,
        "Leave config as it is: copy each server.",
        kind="Changes the dictionary that it was given",
    )


@checks(
    "booking_server.py",
    nudge="book_table shows how to ask. Here there are two ways to say no: the action, and `sure`.",
    approach='answer = await ctx.elicit(f"Drop the booking at {time}?", Confirmation). If its action '
    'is not "accept", or answer.data.sure is false, return a sentence. Otherwise bookings.remove(time).',
)
async def booking_server(script: Path) -> None:
    replies = [ElicitResult(action="accept", content={"people": 2})]
    questions: list[str] = []

    async def person(_context: Any, question: Any) -> ElicitResult:
        questions.append(question.message)
        return replies[-1]

    async with mcp_server(script, elicitation_callback=person) as session:
        await use_tool(session, "book_table", "18:30")
        for reply, user, stays in [
            (ElicitResult(action="decline"), "declined", True),
            (ElicitResult(action="cancel"), "closed the form", True),
            (ElicitResult(action="accept", content={"sure": False}), "sent sure=False", True),
            (ElicitResult(action="accept", content={"sure": True}), "confirmed", False),
        ]:
            replies.append(reply)
            questions.clear()
            text, failed = await use_tool(session, "drop_booking", "18:30")
            require(
                not failed,
                f"When the user {user}, the tool failed. Check answer.action before you read "
                f"answer.data, and return a string. {text:.300}",
                kind="Reads the data of a declined question",
            )
            require(
                questions,
                "The user was never asked. Await ctx.elicit before you act.",
                kind="Does not ask the user",
            )
            require(
                "18:30" in questions[0],
                "Name the time, so the user knows what they confirm.",
                kind="The question does not name the booking",
            )
            booked = "18:30" in (await use_tool(session, "list_bookings"))[0]
            outcome = "is still there" if booked else "was dropped"
            require(
                booked == stays,
                f"The user {user}, but the booking {outcome}.",
                kind="Does not act on the user's answer",
            )


@checks(
    "packing_server.py",
    nudge="Count the crates as you take them. Both the report and the undoing need that number.",
    approach="Inside try, loop: await take_crate(), add 1 to taken, await ctx.report_progress(taken, "
    "crates). Under except asyncio.CancelledError, call put_back(taken), then raise.",
)
async def packing_server(script: Path) -> None:
    reports: list[tuple[float, float | None]] = []
    reported = asyncio.Event()
    loop = asyncio.get_running_loop()

    async def note(done: float, total: float | None, _message: str | None) -> None:
        reports.append((done, total))
        if total != 3 and done >= 2:
            loop.call_soon_threadsafe(reported.set)

    async with mcp_server(script) as session:

        async def pack(crates: int) -> Any:
            return await session.call_tool("pack", {"crates": crates}, progress_callback=note)

        result = await answered(pack(3), "pack(3)")
        require(
            not result.isError,
            f"pack(3) failed: {result.content[0].text:.300}",
            kind="The tool fails",
        )
        left, _ = await use_tool(session, "in_stock")
        require_equal(
            left,
            "997",
            "Await take_crate once for each crate. After 3, in stock:",
            kind="Takes the wrong number of crates",
        )
        require_equal(
            [report for report in reports if report[0]],
            [(1, 3), (2, 3), (3, 3)],
            "After each crate, await ctx.report_progress with the count so far and the total.",
            kind="Does not report progress",
        )
        packing = asyncio.ensure_future(pack(400))
        try:
            await answered(reported.wait(), "pack(400), which should report its progress,")
        finally:
            packing.cancel()
            await asyncio.wait([packing])
        left, _ = await use_tool(session, "in_stock")
        require_equal(
            left,
            "997",
            "When an order is cancelled, put back just the crates taken. In stock:",
            kind="Does not undo a cancelled order",
        )


@checks(
    "oauth_server.py",
    nudge="One call of jwt.decode makes all four checks, if you give it what to compare with. "
    "Catch the exception that it raises.",
    approach='In try, return jwt.decode(token, key, algorithms=["EdDSA"], issuer=issuer, '
    "audience=audience). Under except jwt.InvalidTokenError, return None.",
    seconds=30,
)
def oauth_server(script: Path) -> None:
    import jwt
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    private, strangers = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
    key = jwt.PyJWK(jwt.algorithms.OKPAlgorithm.to_jwk(private.public_key(), as_dict=True))
    issuer, audience = "https://auth.example/", "https://orders.example/mcp"
    good = {"iss": issuer, "aud": audience, "sub": "ada", "exp": int(time.time()) + 600}

    without_audience = {name: value for name, value in good.items() if name != "aud"}

    def signed(signer: Ed25519PrivateKey = private, **changes: Any) -> str:
        return jwt.encode({**good, **changes}, signer, "EdDSA")

    read_token = load_script(script).read_token
    require_equal(
        read_token(signed(), key, issuer, audience),
        good,
        "For a good token, return its claims. Did jwt.decode get the issuer and the audience?",
        kind="Refuses a good token",
    )
    for token, fault in [
        (signed(strangers), "was signed with somebody else's key"),
        (signed(iss="https://other.example/"), "came from another issuer"),
        (signed(aud="https://other.example/mcp"), "was meant for another server"),
        (signed(exp=int(time.time()) - 600), "had expired"),
        (jwt.encode(without_audience, private, "EdDSA"), "named no audience"),
        ("nonsense", "was not a JWT at all"),
    ]:
        with Wrong.instead_of(
            jwt.InvalidTokenError,
            f"A token {fault}, and read_token raised. Catch jwt.InvalidTokenError and return None.",
            kind="Raises for a bad token",
        ):
            claims = read_token(token, key, issuer, audience)
        require(
            claims is None, f"read_token accepted a token that {fault}.", kind="Accepts a bad token"
        )


@checks(
    nudge="Two requests: a POST to the server, then a GET of the address in its refusal.",
    approach="response = await http.post(url). Unless its status_code is 401, return None. Take the "
    'address from response.headers["WWW-Authenticate"], fetch it, and return '
    '["authorization_servers"][0] of its JSON.',
)
async def find_issuer(attempt: Callable[..., Any]) -> None:
    def respond(request: httpx.Request) -> httpx.Response:
        if request.url == "https://shop.example/about-tokens":
            issuers = ["https://first.example/", "https://second.example/"]
            return httpx.Response(200, json={"authorization_servers": issuers})
        if request.url == "https://shop.example/mcp":
            challenge = 'Bearer resource_metadata="https://shop.example/about-tokens", scope="a"'
            return httpx.Response(401, headers={"WWW-Authenticate": challenge})
        require(
            request.url == "https://open.example/mcp",
            f"Nothing is at {request.url}. Take the document's address from the header.",
            kind="Does not follow the header",
        )
        return httpx.Response(406)

    async with httpx.AsyncClient(transport=httpx.MockTransport(respond)) as http:
        found = await attempt(http, "https://shop.example/mcp")
        require_equal(
            found,
            "https://first.example/",
            "Return the first authorization server.",
            kind="Returns the wrong issuer",
        )
        with Wrong.instead_of(
            KeyError,
            "A server that needs no token sends no such header. Check for 401.",
            kind="Does not check for 401",
        ):
            found = await attempt(http, "https://open.example/mcp")
        require_equal(
            found,
            None,
            "For a server that does not answer with 401:",
            kind="Does not check for 401",
        )


@checks(
    "stock_server.py",
    nudge="The schema is made from the type hints, so each row of the table goes in a signature or "
    "a decorator.",
    approach='Give both tools warehouse: Literal["north", "south"], and restock also amount: '
    "Annotated[int, Field(ge=1)]. Put the annotations in the decorator of crates_in only.",
)
async def stock_server(script: Path) -> None:
    async with mcp_server(script) as session:
        for tool, values, expected in [
            ("crates_in", ("north",), "40"),
            ("restock", ("south", 5), "63"),
            ("crates_in", ("south",), "63"),
        ]:
            text, _ = await use_tool(session, tool, *values)
            called = f"{tool}({', '.join(map(repr, values))})"
            require_equal(text, expected, f"For {called}, after the calls before it:")
        tools = {tool.name: tool for tool in (await session.list_tools()).tools}
        for name in ("crates_in", "restock"):
            schema = str(tools[name].inputSchema)
            require(
                "'enum'" in schema and "'south'" in schema,
                f"The schema of {name} does not list the warehouses. Use Literal.",
                kind="Does not use Literal",
            )
            hints = tools[name].annotations
            require(
                bool(hints and hints.readOnlyHint) == (name == "crates_in"),
                "Set readOnlyHint on crates_in, and not on restock, which changes the stock.",
                kind="Wrong readOnlyHint",
            )
        amount = [*tools["restock"].inputSchema["properties"].values()][1]
        require(
            amount.get("minimum") == 1 or amount.get("exclusiveMinimum") == 0,
            "The schema of restock does not give the smallest amount. Use Field(ge=1).",
            kind="No smallest amount",
        )
