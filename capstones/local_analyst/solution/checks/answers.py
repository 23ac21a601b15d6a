"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "answer_if_approved": [
        ("in events:", "in list(events):", "before it runs"),
        ('return "Rejected."', "continue", "it still ran"),
        ("approve(event.arguments)", "approve(event)", "the code as text"),
        ("return event.output", "return event", "the FinalAnswerStep's output"),
        (
            "isinstance(event, FinalAnswerStep)",
            "isinstance(event, ActionOutput)",
            "Go on until the FinalAnswerStep",
        ),
    ],
    "coauthors_query": [
        ("a.name < b.name", "a.name <> b.name", "Each pair comes twice"),
        ("a.name < b.name", "a.name <= b.name", "paired with themselves"),
        ("articles > {more_than}", "articles >= {more_than}", "exactly 3"),
        ("{more_than}", "3", "more_than=1"),
        ("<-[:WROTE]-", "-[:WROTE]->", "Check the arrows"),
        ("b.name AS second", "b AS second", "whole nodes"),
        ("<-[:WROTE]-", "<-[:WRITES]-", "did not run"),
    ],
    "query_with_repair": [
        ('            messages.append(("assistant", query))\n', "", "its own query"),
        ("That failed: {error}", "That failed.", "what went wrong"),
        ('f"That failed: {error} Fix the query."', "error", "str(error)"),
        ("range(tries)", "range(3)", "tries=2"),
        (
            'raise WorkshopError(f"No query ran in {tries} tries.")',
            "return query, []",
            "raise WorkshopError",
        ),
        ("return query, run(query)", "return run(query)", "the query and its rows"),
    ],
}
