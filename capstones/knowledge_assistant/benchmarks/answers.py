"""The whole assistant on 50 of the sample's test questions, with the model in WORKSHOP_MODEL.

An answer is right if it states the fact, and one of the sources shown under it has that fact. No
prompt was tuned on these questions. The patterns are model-written, so read the answers too.
"""

import re
from collections import Counter
from functools import partial
from uuid import uuid4

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import Conversation
from knowledge_assistant.evaluation import Question, questions
from knowledge_assistant.samples import EXAMPLES
from workshop import WorkshopError
from workshop.app import run_cases

REFUSAL = r"(don['’]t|do not) know|no (relevant )?information|(not|n['’]t) (find|mention|specif)"
WORDINGS = {
    "28 days": r"\b28\b",
    "fourth day": r"fourth|4th|(three|3) (\w+ )?days",
    "45 euros a day": r"\b45\b",
    "0.32 euros": r"0\.32|32 cents",
    "2,500 euros": r"2,?500",
    "between 10:00 and 15:00": r"\b10\b.*\b(15|3)\b",
    "1,200 euros": r"1,?200",
    "four months": r"(four|4).months?",
    "four years": r"(four|4).years?",
    "one approval": r"\b(one|single)\b|\b1 approval",
    "15 November": r"15(th)? (of )?November|November 15",
    "does not answer the controller": r"(answer|respond|communicat).*controller",
    "ten years": r"(ten|10).years?",
    "Norway and Switzerland": r"Norway.*Switzerland",
    "Mara Oduya and Jon Haskel": r"Oduya.*Haskel",
    "3 July": r"3(rd)? (of )?July|July 3",
    "squealing brakes": r"squeal",
    "pair both again": r"pair.*again|re-?pair",
    "ten paid days": r"(ten|10) (paid )?days",
    "140 euros": r"\b140\b",
    "6 percent": r"\b(6|six) ?(%|per ?cent)",
    "outside therapist": r"therap",
    "notice period is two months": r"(two|2).months?",
    "extension 4411": r"4411",
    "Tomas Reyl in Communications": r"Reyl",
    "vegetarian lunch": r"vegetarian|canteen",
}
"""For the facts that a model may put in other words than the passage's."""


def ask(question: Question) -> dict:
    try:
        turn = Conversation(f"measure {uuid4()}", search=library.search_sample).ask(question.text)
    except WorkshopError as error:
        return {"outcome": "failed", "answer": str(error)}
    answer, fact = turn.answer or "", question.evidence
    stated = fact and re.search(WORDINGS.get(fact, re.escape(fact)), answer, re.I | re.S)
    if stated and any(fact in passage.text for passage in turn.sources.values()):
        outcome = "right"
    elif re.search(REFUSAL, answer, re.I):
        outcome = "refused"
    else:
        outcome = "asked back" if answer.endswith("?") else "wrong"
    return {"outcome": outcome, "answer": answer}


if __name__ == "__main__":
    unseen = [q for q in questions() if q.text not in EXAMPLES]  # the prompt was tuned on those
    results = run_cases("assistant_answers", {q.text: partial(ask, q) for q in unseen})
    for has_answer, title in [(True, "With an answer"), (False, "With no answer")]:
        asked = [question for question in unseen if bool(question.evidence) == has_answer]
        counts = Counter(results[question.text]["outcome"] for question in asked)
        print(f"{title}, of {len(asked)}: {dict(counts)}")
