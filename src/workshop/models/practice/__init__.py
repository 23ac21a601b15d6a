"""The practice model: a small deterministic program, not an LLM.

It decides from the request alone. docs/practice-model.md gives its grammar.
"""

import json
import re

from langchain_core.utils.json_schema import dereference_refs

from workshop.models.practice import react
from workshop.models.practice.arguments import fill
from workshop.models.practice.plan import ABOUT_ME, Plan
from workshop.models.practice.steps import UnsupportedStep, whole
from workshop.models.practice.tool_choice import Tool
from workshop.models.reply import Call, Reply
from workshop.models.request import Json, content_of, texts_from, tool_results
from workshop.settings import PRACTICE

MAX_REQUEST_LENGTH = 4000


def respond(request: Json) -> tuple[str, Reply]:
    messages = request["messages"]
    system = "\n".join(texts_from(messages, "system", "developer"))
    tools = [_tool(tool["function"]) for tool in request.get("tools") or []]
    in_text = not tools and "Action Input:" in system
    asked = max((i for i, message in enumerate(messages) if _is_question(message)), default=0)
    question = content_of(messages[asked]).removeprefix("Question:").strip()
    if len(question) > MAX_REQUEST_LENGTH:
        return PRACTICE, Reply(f"I cannot read over {MAX_REQUEST_LENGTH} characters. {ABOUT_ME}")

    form = _form(request, tools)
    usable = [] if request.get("tool_choice") == "none" else [t for t in tools if t is not form]
    plan = Plan(
        tools=react.tools_in(system) if in_text else usable,
        unread=(react.observations if in_text else tool_results)(messages[asked:]),
        said_by_user=texts_from(messages, "user"),
        last_answer=next(reversed(texts_from(messages[:asked], "assistant")), None),
    )
    plan.follow(question)
    if plan.calls:
        one_at_a_time = request.get("parallel_tool_calls") is False
        reply = Reply(calls=tuple(plan.calls[:1] if one_at_a_time else plan.calls))
    elif form:
        reply = _fill_form(form, question, plan, as_call=form in tools)
    else:
        opening = re.search(r'(?:start|begin) (?:every|each) answer with "(.+?)"', system, re.I)
        reply = Reply((f"{opening[1]} " if opening else "") + _answer(plan))
    return PRACTICE, react.as_text(reply) if in_text else reply


def _is_question(message: Json) -> bool:
    return message["role"] == "user" and not content_of(message).startswith(react.OBSERVATION)


def _tool(function: Json) -> Tool:
    schema = function.get("parameters") or function.get("schema") or {}
    return Tool(function["name"], function.get("description") or "", dereference_refs(schema))


def _form(request: Json, tools: list[Tool]) -> Tool | None:
    """The schema that the final answer must fill, if structured output was asked for."""
    if schema := (request.get("response_format") or {}).get("json_schema"):
        return _tool(schema)
    forced = request.get("tool_choice")
    if isinstance(forced, dict):
        return next((tool for tool in tools if tool.name == forced["function"]["name"]), None)
    # LangChain's agents put the answer's schema last among the tools.
    return tools[-1] if forced == "required" and tools else None


def _fill_form(form: Tool, question: str, plan: Plan, as_call: bool) -> Reply:
    if plan.tools and any(outcome.problem for outcome in plan.outcomes):
        return Reply(_answer(plan), refused=not as_call)
    results = " ".join(f"“{outcome.result}”" for outcome in plan.outcomes)
    try:
        step = whole(results if plan.tools else question.rstrip(".!"))
        args = fill(form.schema, step, form.about)
    except UnsupportedStep as reason:
        return Reply(f"I could not fill {form.name}: {reason}. {ABOUT_ME}", refused=not as_call)
    return Reply(calls=(Call(form.name, args),)) if as_call else Reply(json.dumps(args))


def _answer(plan: Plan) -> str:
    if not (outcomes := plan.outcomes):
        return "I cannot answer an empty request. Say what you would like done."
    lines = []
    for outcome in outcomes:
        if outcome.problem:
            opening = f"I could not do “{outcome.step}”: "  # a specialist may have said it too
            lines.append(f"{opening}{outcome.problem.removeprefix(opening).rstrip('.')}.")
        else:
            result = outcome.result or "(nothing)"
            lines.append(f"{outcome.step} → {result}" if len(outcomes) > 1 else result)
    if plan.refused_whole:
        lines.append("So I did none of the request.")
    if any(outcome.unsupported for outcome in outcomes):
        lines.append(ABOUT_ME)
    return "\n".join(lines)
