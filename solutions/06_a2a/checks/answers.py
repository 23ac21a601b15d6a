"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

CALL_LIMIT = (
    "from langchain.agents.middleware import ModelCallLimitMiddleware\n"
    "    limit = ModelCallLimitMiddleware(run_limit=12)\n    "
)

WRONG = {
    "read_task": [
        ("!= TaskState.TASK_STATE_COMPLETED", "in (TaskState.TASK_STATE_FAILED, TaskState.TASK_STATE_CANCELED)", "Any state but"),
        ("get_message_text(task.status.message)", "task.status.message", "Use get_message_text"),
        ("!= TaskState.TASK_STATE_COMPLETED", "== TaskState.TASK_STATE_FAILED", "Any state but"),
        ("in task.artifacts", "in task.artifacts[:1]", "several artifacts"),
    ],
    "executor.py": [
        ("[-1].text)", "[-1])", "takes a string"),
        ("        await task.complete()\n", "", "task.complete()"),
        ('["messages"][-1]', '["messages"][0]', "last message"),
        ("except Exception", "except KeyError", "must then end as failed"),
        ('"I could not work that out."', "str(error)", "own text reached the client"),
    ],
    "text_agent.py": [
        ("agent.with_config(recursion_limit=40)", "agent", "no step limit"),
        ("agent.with_config(recursion_limit=40)", "agnet", "NameError: name 'agnet'"),
        ("skills=[reverse, count]", "skills=[reverse]", "it can count"),
        ('script("05_mcp/text_server.py")', 'script("05_mcp/math_server.py")', "text server's tools"),
    ],
    "states_of": [
        ("states[-1:] != [state]", "state not in states", "keep a return"),
        ("TaskState.Name(getattr(event, kind).status.state)", "getattr(event, kind).status.state", "TaskState.Name"),
    ],
    "see_through": [
        ("while answer", "if answer", "every question"),
        (", task_id=answer.task_id", "", "starts a new task"),
        ("task_id=answer.task_id", "context_id=answer.context_id", "starts a new task"),
        ('== "input_required"', '!= "completed"', "takes no more messages"),
        ("reply_to(answer.text)", "answer.text", "what reply_to gives"),
    ],
    "tokens_by_agent": [
        ("while agent", "if agent", "nearest AGENT"),
        ('totals.get(agent["name"], 0) + tokens', "tokens", "Add up all"),
    ],
    "versions_of": [
        ("[card, *card", "[*card", "version at the top"),
        ('".".join(version.split(".")[:2])', "version", "third number"),
    ],
}  # fmt: skip

SOUND = {
    "read_task": [("get_message_text(task.status.message)", "task.status.message.parts[0].text")],
    "executor.py": [("await task.start_work()", "await task.start_work()\n        await task.start_work()"), (', name="answer")', ")")],
    "text_agent.py": [("return agent.with_config(recursion_limit=40)", CALL_LIMIT + "return create_agent(chat_model(), tools, middleware=[limit])")],
    "states_of": [('kind in ("task", "status_update")', 'hasattr(getattr(event, kind), "status")')],
    "see_through": [("task_id=answer.task_id", "task_id=answer.task_id, context_id=answer.context_id")],
    "tokens_by_agent": [("totals = {}", 'totals = __import__("collections").Counter()')],
    "versions_of": [('".".join(version.split(".")[:2])', '"{}.{}".format(*version.split("."))')],
}  # fmt: skip
