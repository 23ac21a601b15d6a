from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.errors import GraphRecursionError
from langgraph.types import Command

from support_desk.shop import orders
from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.sample_shop import sample_shop
from workshop.models.reply import call


@checks(
    nudge="who_am_i shows where the customer's id is. db.run takes a value for each :name.",
    approach="Run sql with order=order and customer=runtime.context.id. It gives a list: return "
    'the first row\'s "place", or the fixed text if the list is empty.',
)
def track_my_order(attempt: Any) -> None:
    require_equal(
        list(attempt.tool_call_schema.model_fields),
        ["order"],
        "The model's arguments:",
        kind="Offers the model another argument",
    )
    signed_in = attempt.func.__globals__["Customer"]  # the lesson's own class
    for customer, order, wanted in [
        ("ada", 1005, "Leeds depot"),
        ("ben", 2002, "bike shed"),
        ("ben", 1005, "No such order."),
        ("ada", 9999, "No such order."),
    ]:
        watched = WatchedModel([call(attempt.name, order=order), "Done."])
        agent: Any = create_agent(watched.model, [attempt], context_schema=signed_in)
        agent.invoke({"messages": [("user", "I am ada.")]}, context=signed_in(customer))
        require_equal(
            watched.sent("tool")[0],
            wanted,
            f"{customer} is signed in, and asks about order {order}.",
            kind="Does not answer for the signed-in customer",
        )


@checks(
    nudge="Page 1 skips no rows, and page 2 skips PAGE_SIZE. What does one extra row tell you?",
    approach="Run sql with limit=PAGE_SIZE + 1 and skip=(page - 1) * PAGE_SIZE. Make lines of the "
    "first PAGE_SIZE rows, and add the pointer if there was one more.",
)
def page_of_orders(attempt: Callable[..., Any]) -> None:
    with sample_shop() as db:
        for n in range(11):
            db.run("INSERT INTO orders VALUES (:n, 'dev', 'spoke', 150, 0, '')", n=4000 + n)
        for customer, page, situation in [
            ("cleo", 1, "who has two orders"),
            ("dev", 1, "who has eleven"),
            ("dev", 2, "who has eleven"),
            ("dev", 3, "who has eleven"),
            ("ben", 1, "who has exactly five"),
            ("ben", 2, "who has exactly five"),
        ]:
            require_type(got := attempt(db, customer, page), str, "the lines, joined into one text")
            wanted = orders.page_of_orders(db, customer, page)
            require_equal(
                got.strip(),
                wanted,
                f"For page {page} of {customer}, {situation}:",
                kind="Gives the wrong page",
            )


@checks(
    nudge="create_agent takes middleware=[...] and checkpointer=.... The table has both rules.",
    approach="agent = create_agent(model, tools, middleware=[...], checkpointer=InMemorySaver()), "
    'with run_limit=4 for one rule and {"refund": True} for the other.',
)
def build_support_agent(attempt: Callable[..., Any]) -> None:
    ran: list[str] = []

    @tool
    def refund(order: int) -> str:
        """Refund an order."""
        ran.append("refund")
        return "Refunded."

    @tool
    def track(order: int) -> str:
        """Track an order."""
        ran.append("track")
        return "In Leeds."

    question, thread = {"messages": [("user", "Help.")]}, {"configurable": {"thread_id": "check"}}
    model = WatchedModel([call("track", order=1), call("refund", order=1), "Done."]).model
    agent = attempt(model, [refund, track])
    require(
        agent.checkpointer,
        "Without a checkpointer, a paused run cannot be resumed.",
        kind="Leaves out the checkpointer",
    )
    agent.invoke(question, thread)
    require(
        "refund" not in ran,
        "refund ran, and nobody had approved it.",
        kind="Refunds before approval",
    )
    require_equal(
        ran,
        ["track"],
        "Only refund needs approval. The tools that ran before the pause:",
        kind="Asks approval for the wrong tools",
    )
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), thread)
    require_equal(
        ran,
        ["track", "refund"],
        "After an approval, the tools that ran:",
        kind="Does not run an approved call",
    )

    endless = WatchedModel([call("track", order=1)], repeat=True)
    with Wrong.instead_of(
        GraphRecursionError,
        "A model that never stops ran into the step limit. Limit its calls.",
        kind="No limit on model calls",
    ):
        attempt(endless.model, [refund, track]).invoke(question, thread)
    require_equal(
        len(endless.requests),
        4,
        "For a model that never stops, the number of calls:",
        kind="No limit on model calls",
    )

    chatty = WatchedModel(["Hello."], repeat=True)
    agent = attempt(chatty.model, [refund, track])
    for _ in range(5):
        agent.invoke(question, thread)
    require(
        len(chatty.requests) == 5,
        "A customer's fifth message got no answer. Limit the calls in a run, not in the thread.",
        kind="Limits the thread, not the run",
    )
