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
    by_shop, by_product = (sales.groupby(key)["revenue"].sum() for key in ("shop", "product"))
    soup, july = sales[sales["product"] == "Soup"], sales[sales["date"].dt.month == 7]
    return {
        "What is the total revenue in the table?": [sales["revenue"].sum()],
        "Which shop has the highest total revenue, and how much is it?": [
            by_shop.idxmax(),
            by_shop.max(),
        ],
        "How many units of Soup were sold in all?": [soup["units"].sum()],
        "Which product has the lowest total revenue, and how much is it?": [
            by_product.idxmin(),
            by_product.min(),
        ],
        "What was the total revenue in July?": [july["revenue"].sum()],
        "In how many rows were more than 60 units sold?": [(sales["units"] > 60).sum()],
        "What is the median number of units in the rows for Soup?": [soup["units"].median()],
        "What was the Harbour shop's total revenue from Coffee?": [
            sales.query("shop == 'Harbour' and product == 'Coffee'")["revenue"].sum()
        ],
    }


def graph_questions() -> dict:
    articles = pd.read_csv(SAMPLE_ARTICLES)
    authors, topics = (articles[key].str.split("; ") for key in ("authors", "topics"))
    written = authors.explode().value_counts()

    def by(name: str) -> pd.Series:
        return authors.map(lambda names: name in names)

    return {
        "How many articles are about the topic Forests?": [(topics.explode() == "Forests").sum()],
        "Which author wrote the most articles, and how many?": [written.idxmax(), written.max()],
        "How many different authors are in the graph?": [len(written)],
        "How many articles were published in 2023 or later?": [(articles["year"] >= 2023).sum()],
        "How many articles did Chen Weiling and Dara Moreau write together?": [
            (by("Chen Weiling") & by("Dara Moreau")).sum()
        ],
        "Which authors have written fewer than five articles?": list(written[written < 5].index),
        "In which year was Kavya Brandt's earliest article published?": [
            articles["year"][by("Kavya Brandt")].min()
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
