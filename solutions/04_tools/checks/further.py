"""Checks and hints for the further lessons."""

import asyncio
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import httpx
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.processes.ports import browser_url, listen


@checks(
    nudge="keywords(query) & keywords(text) is the set of shared words. Its size is a page's score.",
    approach="Score every page. If the highest score is 0, return the fixed sentence. Otherwise "
    'return f"{text} [{name}]" for the page with the highest.',
)
def best_page(attempt: Callable[..., Any]) -> None:
    pages = {
        "a.md": "Bikes go in the shed.",
        "b.md": "The shed key is at reception.",
        "c.md": "Tea.",
    }
    require_equal(
        attempt("bikes", pages),
        "Bikes go in the shed. [a.md]",
        "Give text and source.",
        kind="Leaves out the text or the source",
    )
    require_equal(
        attempt("shed key", pages),
        "The shed key is at reception. [b.md]",
        "Two pages match. Choose the one that shares the most keywords, not the first.",
        kind="Does not choose the best page",
    )
    nothing = "I don't know: no page matches."
    require_equal(
        attempt("the pension", pages),
        nothing,
        "No page shares a keyword.",
        kind="Answers when nothing matches",
    )
    require_equal(
        attempt("she", pages),
        nothing,
        '"she" is only part of "shed". Match whole words.',
        kind="Matches parts of words",
    )


@checks(
    nudge="Exchanges differ in length, so find where they start: the positions of the HumanMessages.",
    approach="List those positions with enumerate. starts[-keep:][0] is where to cut, even when "
    "there are fewer exchanges than asked for. Put any SystemMessage in front of the rest.",
)
def recent_exchanges(attempt: Callable[..., Any]) -> None:
    asks = AIMessage("asks", tool_calls=[{"name": "double", "args": {}, "id": "1"}])
    chat = [HumanMessage("one"), AIMessage("1"), HumanMessage("two"), asks]
    chat += [ToolMessage("result", tool_call_id="1"), AIMessage("2"), HumanMessage("three")]
    prompted = [SystemMessage("rules"), *chat]
    for messages, exchanges, expected, situation in [
        (chat, 2, chat[2:], "Exchanges differ in length. Cut just before a HumanMessage."),
        (prompted, 1, [prompted[0], chat[-1]], "The system message must stay in front."),
        (prompted, 9, prompted, "With fewer exchanges than asked for, keep everything, once."),
    ]:
        given = list(messages)
        with Wrong.instead_of(
            IndexError,
            f"An index was out of range with keep={exchanges}. {situation}",
            kind="Cuts in the wrong place",
        ):
            kept = attempt(given, exchanges)
        require_type(kept, list, "a list of messages")
        require_equal(
            [m.text for m in kept],
            [m.text for m in expected],
            situation,
            kind="Cuts in the wrong place",
        )
        require(
            given == messages,
            "Return a new list, and leave the one you were given as it is.",
            kind="Changes the list that it was given",
        )


@checks(
    nudge="A for loop over the attempts, with try and except inside it. Only one case returns early.",
    approach="In the loop, try `await http.get(path, timeout=1)`, and continue on "
    "httpx.TransportError. Return the response if status_code < 500. Before each later try, await "
    "asyncio.sleep(0.1). After the loop, return None.",
    seconds=30,
)
async def get_with_retry(attempt: Callable[..., Any]) -> None:
    for outcomes, attempts, expected, situation in [
        ([200], 3, (200, 1), "The first try worked."),
        ([503, 500, 200], 3, (200, 3), "Two server errors, then success."),
        ([404], 3, (404, 1), "A 404 will not get better, so return it at once."),
        (["slow", "refused", 200], 3, (200, 3), "A time-out, a refused connection, then success."),
        ([503], 2, (None, 2), "The service stayed down, and attempts was 2."),
    ]:
        seen: list[httpx.Request] = []
        service = _service(outcomes, seen)
        async with httpx.AsyncClient(transport=service, base_url="http://a") as http:
            with Wrong.instead_of(
                httpx.TransportError,
                f"{situation} Catch httpx.TransportError, and try again.",
                kind="Does not retry a transport error",
            ):
                response = await attempt(http, "/rate", attempts)
        got = (getattr(response, "status_code", response), len(seen))
        require_equal(
            got,
            expected,
            f"{situation} The status returned and the requests made:",
            kind="Retries the wrong outcomes",
        )
        gaps = [b.extensions["at"] - a.extensions["at"] for a, b in pairwise(seen)]
        require(
            min(gaps, default=1) > 0.05,
            "It tried again at once. Await asyncio.sleep(0.1) first.",
            kind="Does not pause between tries",
        )
        require(
            all(request.extensions.get("loop ran") for request in seen[:-1]),
            "time.sleep stops every other job while it waits. Use await asyncio.sleep(0.1).",
            kind="Blocks with time.sleep",
        )
    await _call_a_hung_service(attempt)


async def _call_a_hung_service(attempt: Callable[..., Any]) -> None:
    with listen() as hung:  # it takes connections, and never reads from them
        address = browser_url(*hung.getsockname())
        async with httpx.AsyncClient(base_url=address, timeout=None, trust_env=False) as http:
            with Wrong.instead_of(
                TimeoutError,
                "The service never answered, and your request still waited after 4 seconds. "
                "Give each one timeout=1.",
                kind="No time-out",
            ):
                response = await asyncio.wait_for(attempt(http, "/rate", 1), 4)
    require_equal(response, None, "The service never answered, and attempts was 1.")


def _service(outcomes: Any, seen: list[httpx.Request]) -> httpx.MockTransport:
    ran: list[bool] = []

    def answer(request: httpx.Request) -> httpx.Response:
        request.extensions["at"] = time.monotonic()
        if seen:  # whether other jobs could run during the pause
            seen[-1].extensions["loop ran"] = bool(ran)
        ran.clear()
        asyncio.get_running_loop().call_soon(ran.append, True)
        seen.append(request)
        require(
            len(seen) < 10,
            "It kept on trying. Stop after `attempts` requests.",
            kind="Never stops trying",
        )
        outcome = outcomes[min(len(seen), len(outcomes)) - 1]
        if isinstance(outcome, str):
            raise (httpx.ReadTimeout if outcome == "slow" else httpx.ConnectError)(outcome)
        return httpx.Response(outcome)

    return httpx.MockTransport(answer)


@checks(
    nudge="Make the list of words as in the cell above, and test for each answer in that list.",
    approach='Work out has_yes and has_no with `in` on the list. If they are equal, it is "unknown".',
)
def yes_or_no(attempt: Callable[..., Any]) -> None:
    for reply, expected, reason in [
        ("Sure! **YES**.", "yes", "Ignore case and punctuation."),
        ("Sadly, no [4].", "no", "The word can be anywhere."),
        ("Yes, as you know by now.", "yes", '"know" and "now" are not the word "no".'),
        ("No, no, not at all.", "no", "The same word twice is still one answer."),
        ("Ask me about yesterday.", "unknown", "It has neither whole word."),
        ("Yes in town, no elsewhere.", "unknown", "It has both words."),
    ]:
        require_equal(attempt(reply), expected, f"For {reply!r}: {reason}", kind="Misreads a reply")
