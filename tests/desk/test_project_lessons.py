import ast
import inspect

import pytest

from support_desk import delegation, evaluation, specialist, tokens, tracing
from support_desk.shop import orders, refunds
from workshop.exercises.catalogue import exercises


@pytest.mark.parametrize(
    "function",
    [
        orders.page_of_orders,
        tokens.verify_token,
        refunds.pay_once,
        specialist.report_outcome,
        specialist.task_input,
        delegation.relay,
        evaluation.state_changes,
        evaluation.pass_hat_k,
        tracing.with_trace,
    ],
)
def test_what_the_learner_writes_is_what_the_desk_runs(function):
    def body(code):
        return [ast.dump(statement) for statement in ast.parse(code).body[-1].body]

    assert body(exercises()[function.__name__].solution) == body(inspect.getsource(function))
