"""The learners' results, arranged by exercise for the board and by learner for a spreadsheet."""

import time
from collections import Counter
from dataclasses import dataclass

from workshop.classroom.roster import Learner
from workshop.exercises.catalogue import Exercise
from workshop.exercises.results import Result

_NOT_STARTED = Result("todo", "", 0)


@dataclass(frozen=True)
class Stuck:
    name: str
    seconds: float
    kind: str


@dataclass(frozen=True)
class Tally:
    exercise: Exercise
    passed: list[str]
    stuck: list[Stuck]
    """Those whose latest check failed, the longest first."""

    @property
    def commonest(self) -> tuple[str, int]:
        return Counter(learner.kind for learner in self.stuck).most_common(1)[0]


def tally(exercise: Exercise, learners: list[Learner]) -> Tally:
    results = [(one.name, one.results.get(exercise.id, _NOT_STARTED)) for one in learners]
    stuck = [
        Stuck(name, time.time() - r.since, r.kind) for name, r in results if r.status == "failed"
    ]
    passed = [name for name, result in results if result.status == "passed"]
    return Tally(exercise, passed, sorted(stuck, key=lambda learner: -learner.seconds))


def result_row(
    name: str, results: dict[str, Result], exercises: list[Exercise]
) -> dict[str, object]:
    """One line of a CSV: the totals, the first failure, then a column for each exercise."""
    statuses = {e.id: results.get(e.id, _NOT_STARTED).status for e in exercises}
    failing = next((name for name, status in statuses.items() if status == "failed"), "")
    return {
        "name": name,
        "passed": list(statuses.values()).count("passed"),
        "total": len(statuses),
        "first_failure": failing and f"{failing}: {results[failing].kind}",
        **statuses,
    }
