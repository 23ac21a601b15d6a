"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "report_outcome": [
        ('result.get("__interrupt__")', "None", "a run that paused"),
        ("reason(error)", '"Failed."', "give the reason"),
        ("json.dumps(interrupts[0].value)", "str(interrupts[0].value)", "as JSON"),
        ("except Exception", "except BaseException", "caught the CancelledError"),
        ("except Exception", "except ValueError", "Catch it"),
    ],
    "task_input": [
        ("if not is_reply", "if True", "a Command"),
        ("if not is_reply", 'if not text.startswith("{")', "for a new task"),
        ("resume_with(state.interrupts, [json.loads(text)])", '__import__("langgraph.types").types.Command(resume=json.loads(text))', "Two requests wait"),
    ],
}  # fmt: skip

SOUND = {
    "report_outcome": [("json.dumps(interrupts[0].value)", "json.dumps(interrupts[0].value, indent=2, sort_keys=True)")],
    "task_input": [("state.interrupts", "tuple(one for task in state.tasks for one in task.interrupts)")],
}  # fmt: skip
