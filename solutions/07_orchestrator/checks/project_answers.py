"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "relay": [
        ("task(send)", "send", "a second remote task"),
        ("send_once(json", "send(json", "sent again"),
        ("while reply", "if reply", "asked less often"),
    ],
    "state_changes": [
        ("before | after", "after", "A key is gone"),
        ("before | after", "before", "A key is new"),
    ],
    "pass_hat_k": [
        ("comb(sum(passes), k) / comb(len(passes), k)", "(sum(passes) / len(passes)) ** k", "k=2"),
        ("sum(chances) / len(chances)", "min(chances)", "Expected 0.5"),
    ],
    "request_form": [
        ("Literal[(*orders, None)]", "int | None", "can still write"),
        ("Literal[(*orders, None)] = None", "Literal[tuple(orders)]", "make something up"),
        ("Literal[(*orders, None)]", "Literal[31, 47, None]", "With the orders [58]"),
        ("gt=0", "ge=0", '"dollars": 0}'),
    ],
    "test_a_rejected_refund_is_not_paid": [
        ('assert desk.db.run("SELECT * FROM refunds") == []', "assert desk", "Assert on the database"),
        ('"order": 1002', '"order": 2002', "rejected nothing"),
        ("staff=reject", "staff=approve", "fails on the real desk"),
    ],
    "with_trace": [
        ("dict(headers)", "headers", "changed the given"),
        ("dict(headers)", "{}", "must be kept"),
        ("dict(headers)", 'vars(propagate).setdefault("carrier", dict(headers))', "the one before it"),
    ],
    "handle_traced": [
        (", context=propagate.extract(headers)", "", "a new trace"),
        ("        return work()", "        pass\n    return work()", "inside the span"),
        ("propagate.extract(headers)):", "propagate.extract(headers), set_status_on_exception=False):", "marked as failed"),
        ("    with tracer", "    from opentelemetry.context import attach\n    headers and attach(propagate.extract(headers))\n    with tracer.start_as_current_span('specialist'):\n        return work()\n    with tracer", "joined the trace"),
    ],
}  # fmt: skip

SOUND = {
    "relay": [("json.dumps(decision)", "json.dumps(decision, indent=2, sort_keys=True)")],
    "request_form": [
        ("Literal[(*orders, None)]", "(Literal[tuple(orders)] | None) if orders else None"),
    ],
}  # fmt: skip
