"""The checks and hints of the local analyst's lesson."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from pydantic import ValidationError

from workshop.errors import WorkshopError, quoted
from workshop.exercises import (
    WatchedModel,
    Wrong,
    checks,
    require,
    require_equal,
    require_type,
)

# The capstone's packages are imported inside the checks: hints must work without them.


@checks(
    nudge="Loop over the events. Only two kinds matter: ToolCall and FinalAnswerStep.",
    approach="For a ToolCall, call approve(event.arguments), and return at once if it says no: "
    "going round the loop again is what runs the code. For a FinalAnswerStep, return its output.",
    seconds=60,
)
def answer_if_approved(attempt: Callable[..., Any]) -> None:
    from smolagents import ActionOutput, FinalAnswerStep, ToolCall  # type: ignore[import-untyped]

    def follow(blocks: list[str], refused: str | None) -> tuple[Any, list[str]]:
        happened: list[str] = []

        def events() -> Iterator[Any]:
            for code in blocks:
                yield ToolCall("python_interpreter", code, "call")
                happened.append(f"ran {code}")
                yield ActionOutput("not yet the answer", is_final_answer=False)
            yield FinalAnswerStep(f"the answer of {blocks[-1]}")

        def approve(code: str) -> bool:
            require(
                isinstance(code, str),
                "approve takes the code as text: event.arguments.",
                kind="Does not pass the code as text",
            )
            happened.append(f"asked {code}")
            return code != refused

        return attempt(events(), approve), happened

    answer, happened = follow(["A", "B"], refused=None)
    require(
        happened != ["asked A", "ran A"],
        "Each block gives an ActionOutput, so the first is not the end: the agent had a second "
        "block to run. Go on until the FinalAnswerStep.",
        kind="Stops after the first block",
    )
    require_equal(
        happened,
        ["asked A", "ran A", "asked B", "ran B"],
        "Each block must be approved once, before it runs. Take the events one at a time: "
        "list(events) runs everything. With blocks A and B, both approved:",
        kind="Runs code before its approval",
    )
    require_type(answer, str, "the FinalAnswerStep's output")
    require_equal(
        answer,
        "the answer of B",
        "The answer is the FinalAnswerStep's output.",
        kind="Returns the wrong answer",
    )
    for refused in "AB":
        answer, happened = follow(["A", "B", "C"], refused)
        require(
            happened[-1] == f"asked {refused}",
            f"Block {refused} was refused, and it still ran. Asking for the next event runs the "
            "code, so leave the loop at once.",
            kind="Runs rejected code",
        )
        require_equal(
            answer,
            "Rejected.",
            f"When block {refused} is refused:",
            kind="Does not report the rejection",
        )


@checks(
    nudge="Two arrows meet at one article: (a)-[:WROTE]->(article)<-[:WROTE]-(b).",
    approach="MATCH that shape. WHERE a.name < b.name keeps one of each pair's two orders. Then "
    "WITH both names and count(article) AS articles, WHERE articles > {more_than}, and RETURN the "
    "three. Return the query as an f-string.",
    seconds=120,
)
def coauthors_query(attempt: Callable[..., Any]) -> None:
    from local_analyst.graph.articles import Article
    from local_analyst.graph.query import run_query
    from local_analyst.graph.store import build_graph

    teams = ["Ann Bo"] * 3 + ["Cy Bo Ann", "Cy Di", "Di Cy", "Di Cy Bo", "Ed", "Ed", "Ed", "Ed"]
    database = build_graph(
        [Article(f"Paper {n}", 2020, team.split(), ["X", "Y"]) for n, team in enumerate(teams)]
    )
    together = Counter(pair for team in teams for pair in combinations(sorted(team.split()), 2))
    for more_than in (3, 1):
        query = attempt(more_than)
        require_type(query, str, "the query as text")
        try:
            rows = run_query(database, query).rows
        except WorkshopError as error:
            raise Wrong(f"The query did not run. {error}", kind="The query does not run") from None
        require(
            bool(rows),
            "The query ran, but found no rows. Check the arrows: WROTE always points from an "
            "author to an article, so the second one points left.",
            kind="The query finds nothing",
        )
        require(
            not any("_LABEL" in str(value) for value in rows[0]),
            "The rows hold whole nodes. Return their names, as in a.name.",
            kind="Returns nodes, not names",
        )
        require(
            all([type(value) for value in row] == [str, str, int] for row in rows),
            f"Each row should be a name, a name and a count. Got {quoted(rows[:1], 200)}.",
            kind="Returns the wrong columns",
        )
        require(
            all(first != second for first, second, _ in rows),
            "Somebody is paired with themselves: a and b can be the same node. Compare their names.",
            kind="Pairs authors with themselves",
        )
        found = {tuple(sorted(row[:2])): row[2] for row in rows}
        require(
            len(found) == len(rows),
            "Each pair comes twice, once in each order. Which comparison of the names keeps one?",
            kind="Lists each pair twice",
        )
        require(
            more_than not in found.values(),
            f"A pair with exactly {more_than} is there, and the question says more than.",
            kind="Includes the threshold",
        )
        expected = {pair: count for pair, count in together.items() if count > more_than}
        require_equal(
            found,
            expected,
            f"On a small graph of the check's, with {more_than=}:",
            kind="Gives the wrong pairs or counts",
        )


@checks(
    nudge="A loop of `tries` rounds, with try and except around run(query).",
    approach='On success, return query, rows. On WorkshopError, append ("assistant", query) and a '
    '("user", …) message with the error in it. After the loop, raise WorkshopError.',
)
def query_with_repair(attempt: Callable[..., Any]) -> None:
    def run(query: str) -> list[list[int]]:
        require(
            isinstance(query, str),
            "run takes the query as text: the reply's .text.",
            kind="Does not pass the query as text",
        )
        if query.startswith("BAD"):
            raise WorkshopError(f"No property p{query[-1]}.")
        return [] if query == "EMPTY" else [[7]]

    def ask(watched: WatchedModel, tries: int) -> Any:
        try:
            return attempt(watched.model, "(:Cat)", "How many cats?", run, tries)
        except WorkshopError as error:
            return error
        except ValidationError:
            raise Wrong(
                "A message's content must be text. For an error, use str(error).",
                kind="Sends an error that is not text",
            ) from None

    watched = WatchedModel(["GOOD"], repeat=True)
    result = ask(watched, 3)
    require_type(result, tuple, "the query and its rows")
    require_equal(
        result,
        ("GOOD", [[7]]),
        "When the first query works:",
        kind="Returns the wrong query or rows",
    )
    require_equal(
        len(watched.requests),
        1,
        "A query that works ends the loop. Model calls:",
        kind="Goes on after a success",
    )
    result = ask(WatchedModel(["EMPTY"], repeat=True), 3)
    require_equal(
        result,
        ("EMPTY", []),
        "No rows is an answer too, and needs no repair.",
        kind="Treats no rows as an error",
    )

    watched = WatchedModel(["BAD 1", "BAD 2", "GOOD"], repeat=True)
    result = ask(watched, 3)
    require(
        len(watched.requests) > 1,
        "The first error ended it. Catch WorkshopError, and go on.",
        kind="Gives up at the first error",
    )
    require(
        "BAD 2" in " ".join(watched.sent("assistant") + watched.sent("user")),
        'The model was not shown its own query. Append it as an "assistant" message.',
        kind="Does not show the model its query",
    )
    require(
        "No property p2" in " ".join(watched.sent("user")),
        'The model was not told what went wrong. Put the error in a "user" message.',
        kind="Does not show the model the error",
    )
    require_equal(
        result,
        ("GOOD", [[7]]),
        "When the third of three tries works:",
        kind="Returns the wrong query or rows",
    )

    for tries in (2, 4):
        watched = WatchedModel(["BAD 1"], repeat=True)
        result = ask(watched, tries)
        require_equal(
            len(watched.requests),
            tries,
            f"With {tries=} and no good query, model calls:",
            kind="Makes the wrong number of tries",
        )
        require(
            isinstance(result, WorkshopError),
            "When no query ran, raise WorkshopError. Empty rows would read as 'there are none'.",
            kind="Hides the failure",
        )
