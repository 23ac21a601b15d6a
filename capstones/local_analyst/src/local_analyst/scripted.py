"""Scripted replies for the sample questions, played only in place of the practice model.

The code and the queries are written here in advance. They really run, and every number in an
answer comes from running them.
"""

import json
from collections.abc import Callable, Mapping, Sequence

from langchain_core.language_models import BaseChatModel

from workshop import WorkshopError, call, chat_model, scripted
from workshop.models import ScriptedTurn, model_name
from workshop.settings import PRACTICE, read_settings

Scripts = Mapping[str, Sequence[ScriptedTurn]]

MONTHLY_REVENUE = """\
month = df["date"].dt.month.rename("month")
monthly = df.groupby([month, "shop"])["revenue"].sum().unstack()
monthly.plot(marker="o", ylabel="revenue", title="Monthly revenue by shop", figsize=(8, 3.4))

best = [f"{shop} in month {m.idxmax()} ({m.max():,.2f})" for shop, m in monthly.items()]
final_answer("Revenue peaked for " + ", ".join(best) + ".")"""

HEAT_AND_SALES = """\
r = df.groupby("product").apply(lambda rows: rows["units"].corr(rows["temperature_c"]))
r.sort_values().plot.barh(title="Correlation of units sold with temperature", figsize=(8, 2.6))

final_answer(
    f"{r.idxmax()} rises most with the temperature (r = {r.max():.2f}), "
    f"and {r.idxmin()} falls most (r = {r.min():.2f})."
)"""

TABLE_QUESTIONS: Scripts = {
    "Plot the monthly revenue of each shop.": [f"```python\n{MONTHLY_REVENUE}\n```"],
    "Compare how each product's sales follow the temperature.": [
        f"```python\n{HEAT_AND_SALES}\n```"
    ],
}

PAIRS = """\
MATCH (a:Author)-[:WROTE]->(article:Article)<-[:WROTE]-(b:Author)
WHERE a.name < b.name
WITH a.name AS first, b.name AS second, count(article) AS articles
WHERE articles > 3
RETURN first, second, articles
ORDER BY articles DESC, first, second"""

BREADTH = """\
MATCH (a:Author)-[:WROTE]->(:Article)-[:ABOUT]->(t:Topic)
WITH a, count(DISTINCT t.name) AS covered
WITH max(covered) AS most
MATCH (a:Author)-[:WROTE]->(:Article)-[:ABOUT]->(t:Topic)
WITH a.name AS author, count(DISTINCT t.name) AS topics, most
WHERE topics = most
RETURN author, topics
ORDER BY author"""


def _from_rows(opening: str, each: str) -> Callable[[list[str]], str]:
    def answer(results: list[str]) -> str:
        if results[-1].startswith("Error"):
            return results[-1]
        found = [each.format(*row) for row in json.loads(results[-1])["rows"]]
        more = "; and more in the rows" if len(found) > 5 else ""
        return f"{opening}: {'; '.join(found[:5]) or 'none'}{more}."

    return answer


GRAPH_QUESTIONS: Scripts = {
    "Which pairs of researchers have published more than three articles together?": [
        call("run_cypher", query=PAIRS),
        _from_rows("With more than three articles together", "{} and {} ({})"),
    ],
    "Which authors cover the most topics?": [
        # A slip on purpose, to show the repair: a topic has a name, not a title.
        call("run_cypher", query=BREADTH.replace("t.name", "t.title", 1)),
        call("run_cypher", query=BREADTH),
        _from_rows("The widest range", "{} ({} topics)"),
    ],
}


def model_for(question: str, scripts: Scripts) -> BaseChatModel:
    """The real model if there is one. Else the script for exactly this question."""
    if read_settings().model != PRACTICE:
        return chat_model()
    for known, turns in scripts.items():
        if _bare(known) == _bare(question):
            return scripted(turns, repeat=True)  # if its code fails, the guard ends the run
    raise WorkshopError(
        "This question needs a real model: the practice model cannot write code or queries. Set "
        "WORKSHOP_MODEL in .env, for example to local, or try a sample question on the "
        "sample data."
    )


def author() -> str:
    """Who writes the code and the queries, as the evidence names them."""
    return "scripted" if read_settings().model == PRACTICE else f"written by {model_name()}"


def _bare(question: str) -> list[str]:
    return question.casefold().replace("’", "'").rstrip(" .?!").split()
