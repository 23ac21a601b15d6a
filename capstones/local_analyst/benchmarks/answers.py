"""The whole analyst on 15 questions about the sample data, with the model in WORKSHOP_MODEL.

The model's code runs without your review, so the command needs --approve-all. Set
ANALYST_EXECUTOR=docker to contain it. No prompt was tuned on these model-written questions.
"""

import asyncio
import math
import re
import sys
from functools import partial

import pandas as pd

from local_analyst.conversation import Conversation, new_thread
from local_analyst.paths import SAMPLE_ARTICLES, SAMPLE_TABLE
from local_analyst.toolbox import Tools, open_tools
from workshop import WorkshopError
from workshop.app import run_cases

MAX_APPROVALS = 5


def table_questions() -> dict:
    """Each question, with the names and numbers that its answer must have."""
    sales = pd.read_csv(SAMPLE_TABLE, parse_dates=["date"])
    by_shop = sales.groupby("shop")["revenue"].mean()
    by_product = sales.groupby("product")["revenue"].sum()
    coffee, december = sales[sales["product"] == "Coffee"], sales[sales["date"].dt.month == 12]
    return {
        "What is the mean revenue of a row?": [sales["revenue"].mean()],
        "Which product earned the most revenue, and how much?": [
            by_product.idxmax(),
            by_product.max(),
        ],
        "How many units did the Station shop sell over the year?": [
            sales.query("shop == 'Station'")["units"].sum()
        ],
        "Which shop has the lowest mean revenue per row, and what is it?": [
            by_shop.idxmin(),
            by_shop.min(),
        ],
        "How much revenue came in during December?": [december["revenue"].sum()],
        "How many rows have a temperature above 15 degrees?": [(sales["temperature_c"] > 15).sum()],
        "What is the smallest number of units in a row for Coffee?": [coffee["units"].min()],
        "How much revenue did Soup bring in at the Harbour shop?": [
            sales.query("shop == 'Harbour' and product == 'Soup'")["revenue"].sum()
        ],
    }


def graph_questions() -> dict:
    articles = pd.read_csv(SAMPLE_ARTICLES)
    authors, topics = (articles[key].str.split("; ") for key in ("authors", "topics"))
    written, years = authors.explode().value_counts(), articles["year"].value_counts()

    def by(name: str) -> pd.Series:
        return authors.map(lambda names: name in names)

    return {
        "How many articles has Bruno Lindqvist written?": [written["Bruno Lindqvist"]],
        "Which year has the most articles, and how many?": [years.idxmax(), years.max()],
        "How many different topics are in the graph?": [topics.explode().nunique()],
        "How many articles came out before 2021?": [(articles["year"] < 2021).sum()],
        "How many articles on the topic Rivers did Ada Okafor write?": [
            (by("Ada Okafor") & topics.map(lambda names: "Rivers" in names)).sum()
        ],
        "Which authors have written more than ten articles?": list(written[written > 10].index),
        "In which year was Hugo Tanabe's latest article published?": [
            articles["year"][by("Hugo Tanabe")].max()
        ],
    }


def states(answer: str, expected: str | float) -> bool:
    """A number may be rounded to a whole one."""
    if isinstance(expected, str):
        return expected.casefold() in answer.casefold()
    numbers = map(float, re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", answer)))
    return any(math.isclose(n, expected, abs_tol=0.01) or n == round(expected) for n in numbers)


async def ask(tools: Tools, question: str, expected: list) -> dict:
    tools.update({} if tools else await open_tools())  # now that the replies are being recorded
    chat = Conversation(tools, new_thread())
    try:
        now = await chat.ask(question)
        for _ in range(MAX_APPROVALS):
            now = await chat.decide(now.proposal.ticket, True) if now.proposal else now
        answer = str(now.messages[-1].text)
    except WorkshopError as error:
        return {"right": False, "answer": str(error)}
    right = not answer.startswith("Error") and all(states(answer, value) for value in expected)
    return {"right": right, "expected": list(map(str, expected)), "answer": answer}


def main() -> None:
    if sys.argv[1:] != ["--approve-all"]:
        sys.exit(__doc__)
    kinds, tools = {"pandas": table_questions(), "Cypher": graph_questions()}, {}
    with asyncio.Runner() as runner:

        def run(question: str, expected: list) -> dict:
            return runner.run(ask(tools, question, expected))

        cases = {q: partial(run, q, kind[q]) for kind in kinds.values() for q in kind}
        results = run_cases("analyst_answers", cases)
    for name, kind in kinds.items():
        print(
            f"{name}: {sum(results[question]['right'] for question in kind)} of {len(kind)} right"
        )


if __name__ == "__main__":
    main()
