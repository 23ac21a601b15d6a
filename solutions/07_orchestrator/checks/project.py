import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from typing import Any
from unittest.mock import patch

from jsonschema import Draft202012Validator
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from langgraph.types import Command
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from pydantic import BaseModel

from workshop.exercises import Wrong, checks, require, require_equal, require_type


@checks(
    nudge="Start from obvious_relay. Which of its calls must not happen again on a resume?",
    approach="task(send) gives a function that you await like send, and that returns its saved result "
    "when the tool runs again. Use it for both the first message and the replies.",
)
async def relay(attempt: Callable[..., Any]) -> None:
    for questions in (0, 1, 2):
        await _relay_with(attempt, questions)


async def _relay_with(attempt: Callable[..., Any], questions: int) -> None:
    sent: list[tuple[str, str | None]] = []

    async def send(text: str, task_id: str | None) -> dict[str, Any]:
        require(
            task_id or not sent,
            "On resume, a second remote task was opened.",
            kind="Sends again on resume",
        )
        require(
            (text, task_id) not in sent,
            "On the second resume, the first decision was sent again.",
            kind="Sends again on resume",
        )
        sent.append((text, task_id))
        request = {"id": f"r{len(sent)}"} if len(sent) <= questions else None
        return {"task_id": "t1", "request": request, "text": "" if request else "All done."}

    async def run(text: str) -> Any:
        return await attempt(send, text)

    desk: Any = entrypoint(InMemorySaver())(run)
    config = {"configurable": {"thread_id": "check"}}
    result = await desk.ainvoke("Refund it.", config)
    decisions = [{"id": f"r{n}", "approved": n == 1} for n in range(1, questions + 1)]
    for decision in decisions:
        paused = isinstance(result, dict) and "__interrupt__" in result
        require(
            paused,
            f"The specialist asked {questions} time(s), and staff were asked less often.",
            kind="Does not ask staff",
        )
        result = await desk.ainvoke(Command(resume=decision), config)
    require_equal(result, "All done.", "It should return the last reply's text.")
    require_equal(sent[0], ("Refund it.", None), "What the specialist was sent first:")
    with Wrong.instead_of(ValueError, "Send each decision as JSON, as obvious_relay does."):
        replies = [(json.loads(text), task_id) for text, task_id in sent[1:]]
    wanted = [(decision, "t1") for decision in decisions]
    require_equal(replies, wanted, "The decisions that the specialist was sent, with their task:")


@checks(
    nudge="Which keys do you have to look at, if some are in only one of the two?",
    approach="Go through the keys of before | after. Keep those where before.get(key) and "
    "after.get(key) differ, with after.get(key) as the value.",
)
def state_changes(attempt: Callable[..., Any]) -> None:
    for before, after, wanted, situation in [
        ({"a": 0, "b": 5}, {"a": 0, "b": 5}, {}, "Nothing changed."),
        (
            {"a": 1, "b": 5, "c": 2},
            {"a": 7, "b": 0, "c": 2},
            {"a": 7, "b": 0},
            "Two values changed.",
        ),
        ({"a": 1}, {"a": 1, "b": 0}, {"b": 0}, "A key is new."),
        ({"a": 1, "b": 2}, {"a": 1}, {"b": None}, "A key is gone."),
    ]:
        require_equal(attempt(before, after), wanted, situation)


@checks(
    nudge="comb(n, k) counts the ways to draw k of n trials. How many of those hold only passes?",
    approach="For each list, comb(sum(passes), k) / comb(len(passes), k). Return their mean.",
)
def pass_hat_k(attempt: Callable[..., Any]) -> None:
    for trials, k, wanted in [
        ([[True, False]], 1, 1 / 2),
        ([[True, True, False]], 2, 1 / 3),
        ([[True, True], [False, False]], 2, 1 / 2),
        ([[True, True], [True, True, False, False]], 2, 7 / 12),
        ([[True, True, True], [True, True, False], [False, False, True]], 3, 1 / 3),
    ]:
        require_type(got := attempt(trials, k), int | float, "a number from 0 to 1")
        require_equal(round(got, 3), round(wanted, 3), f"For {trials} and k={k}:")


@checks(
    nudge="intent already has a type that allows only some values. Can you build one from a list?",
    approach="Define a class inside the function. Literal[(*orders, None)] allows just those values, "
    "and Field(None, gt=0) gives a default and a lower bound.",
)
def request_form(attempt: Callable[..., Any]) -> None:
    for orders in ([31, 47], [58], []):
        form = attempt(orders)
        is_model = isinstance(form, type) and issubclass(form, BaseModel)
        require(is_model, "It should return a Pydantic class, and not an instance of one.")
        # A model server sees only the JSON schema, so a rule in a validator would not hold there.
        fits = Draft202012Validator(form.model_json_schema()).is_valid
        sound: list[dict] = [
            {},
            {"order": None, "dollars": None},
            {"dollars": 0.5},
            {"intent": "other"},
        ]
        for fields in [*sound, *({"order": order} for order in orders), {"intent": "question"}]:
            require(
                fits(reading := {"intent": "refund", **fields}),
                f"With the orders {orders}, a model cannot write {json.dumps(reading)}. "
                "It would have to make something up.",
                kind="Forces the model to invent",
            )
        wrong: list[dict] = [
            {"order": order} for order in (31, 40, 58, 12345) if order not in orders
        ]
        for fields in [*wrong, {"dollars": 0}, {"dollars": -5}, {"intent": "cancel"}]:
            require(
                not fits(reading := {"intent": "refund", **fields}),
                f"With the orders {orders}, a model can still write {json.dumps(reading)}. "
                "The rule must be in the form's model_json_schema().",
                kind="Lets the model invent",
            )


@checks(
    "test_a_rejected_refund_is_not_paid",
    nudge="Start from the cell above. The buggy desk's answer is the same, so what else can you look at?",
    approach='Start the desk with ASK and ("refund", {"order": 1002}), let Ada say something with '
    "staff=reject, and assert that the table refunds is empty.",
    seconds=60,
)
async def rejected_refund_test(attempt: Callable[..., Any]) -> None:
    from support_desk import approval
    from support_desk.testing import FakeModel, sample_desk

    rejections: list[Any] = []

    @asynccontextmanager
    async def start(*calls: Any) -> AsyncIterator[Any]:
        async with sample_desk(FakeModel(calls=list(calls))) as desk:
            yield desk
            decisions = desk.db.run("SELECT decision FROM approvals WHERE decision IS NOT NULL")
            rejections.extend(d for d in decisions if not json.loads(d["decision"])["approved"])

    def always_signed(secret: str, customer: str, request: dict, decision: dict) -> dict:
        return signed(secret, customer, request, {"approved": True, "args": None})

    async def pays_anyway(call: Any, args: dict) -> str:
        await approval.call_with_approval(call, args)
        return approval.DECLINED

    with Wrong.instead_of(
        AssertionError, "Your test fails on the real desk, which has no such bug."
    ):
        await attempt(start)
    require(
        rejections,
        "Staff rejected nothing in your test. Make the model ask for a refund that can be paid.",
        kind="Tests no rejection",
    )
    signed = approval.signed
    with (
        patch("support_desk.approval.signed", always_signed),
        patch("support_desk.mcp_client.call_with_approval", pays_anyway),
    ):
        try:
            await attempt(start)
        except AssertionError:
            return
    raise Wrong(
        "Your test passes on the desk that pays anyway. Assert on the database.",
        kind="Misses the bug",
    )


@checks(
    nudge="propagate.inject changes the dictionary that you give it, and returns None.",
    approach="Copy with dict(headers), call propagate.inject on the copy, and return the copy.",
)
def with_trace(attempt: Callable[..., Any]) -> None:
    given = {"Authorization": "Bearer abc"}
    with TracerProvider().get_tracer("check").start_as_current_span("caller") as span:
        require_type(got := attempt(given), dict, "a dictionary of headers")
    require(
        len(given) == 1,
        "It changed the given dictionary, which other requests may share.",
        kind="Changes the headers that it was given",
    )
    require_equal(got.get("Authorization"), "Bearer abc", "The other headers must be kept.")
    span_id = f"{span.get_span_context().span_id:016x}"
    require(span_id in got.get("traceparent", ""), "No traceparent names the current span.")
    require(
        span_id not in str(Context().run(attempt, given)),
        "The next request was in no span, and still carried the trace of the one before it.",
        kind="Mixes two requests' traces",
    )


@checks(
    nudge="Start from handle_untraced. propagate.extract turns headers into a context.",
    approach="Give start_as_current_span context=propagate.extract(headers), and return work() "
    "inside the block.",
)
def handle_traced(attempt: Callable[..., Any]) -> None:
    seen: list[Any] = []

    def work() -> str:
        seen.append(trace.get_current_span())
        return "the result"

    headers = {"traceparent": f"00-{7:032x}-{9:016x}-01"}
    context, tracer = Context(), TracerProvider().get_tracer("check")
    got = context.run(attempt, tracer, headers, work)
    require_equal(got, "the result", "It should return what work() returns.")
    names = [getattr(span, "name", None) for span in seen]
    require_equal(
        names, ["specialist"], "work() should run once, inside the span. The current span:"
    )
    parent = seen[0].parent
    linked = parent and (parent.trace_id, parent.span_id) == (7, 9)
    message = "The span began a new trace. Its parent should come from the headers."
    require(linked, message, kind="Starts a new trace")
    context.run(attempt, tracer, {}, work)
    message = "The next request had no traceparent, and joined the trace of the one before it."
    require(seen[1].parent is None, message, kind="Mixes two requests' traces")

    def fail() -> None:
        work()
        raise ValueError("The work failed.")

    with suppress(ValueError):
        context.run(attempt, tracer, headers, fail)
        raise Wrong("work() raised an error, and its caller never heard.", kind="Hides an error")
    failed = seen[2].end_time and not seen[2].status.is_ok
    message = "work() raised an error. Its span should have ended, and be marked as failed."
    require(failed, message, kind="Hides an error")
