"""Checks and hints for the core lesson."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langchain_core.messages import (
    BaseMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)

from workshop.errors import describe
from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.sample_tools import double, greet, take_away
from workshop.models.reply import call


@checks(
    nudge="The model knows only the list that you send. What must be in it before the call? After?",
    approach="Append HumanMessage(text) to history. Call model.invoke(history). "
    "Append the reply to history too, then return reply.text.",
)
def chat(attempt: Callable[..., Any]) -> None:
    watched = WatchedModel(["First reply.", "Second reply."])
    history: list[Any] = [SystemMessage("Be brief.")]
    first = attempt(watched.model, history, "One")
    require_type(first, str, "the reply's text, as a string")
    require(
        watched.sent("system"),
        "The model did not get the earlier messages. Send all of history.",
        kind="Does not send the whole history",
    )
    require(
        "One" in watched.sent("user"),
        "Add the user's text to history before you ask the model.",
        kind="Asks before adding the user's text",
    )
    require(
        len(history) == 3,
        f"One call should add two messages to history, the user's and the model's reply; "
        f"it added {len(history) - 1}. Change the list itself, with history.append(...).",
        kind="Does not add both messages to the history",
    )
    second = attempt(watched.model, history, "Two")
    require_equal(
        watched.sent("assistant"),
        ["First reply."],
        "On the second call the model must see its own first reply, as an AIMessage.",
        kind="Does not keep the reply as an AIMessage",
    )
    require_equal([first, second], ["First reply.", "Second reply."], "Return the model's text.")


@checks(
    nudge='The call has three keys that you need: "name", "args" and "id". Each is used once.',
    approach='Look the tool up with tools[call["name"]] and invoke it with call["args"]. '
    'Put str(result) in a ToolMessage whose tool_call_id is call["id"].',
)
def run_tool_call(attempt: Callable[..., Any]) -> None:
    def run(name: str, args: Any, call_id: str) -> Any:
        tools = {"double": double, "greet": greet, "take_away": take_away}
        return attempt({"name": name, "args": args, "id": call_id, "type": "tool_call"}, tools)

    for name, args, call_id, expected in [
        ("double", {"number": 21}, "call_7", "42"),
        ("greet", {"name": "Ada"}, "call_8", "Hello, Ada!"),
    ]:
        require_type(message := run(name, args, call_id), ToolMessage, "a ToolMessage")
        why = "The model matches a result to its call by the call's id."
        require_equal(message.tool_call_id, call_id, why)
        why = f"The call asked for {name} with {args}. Run the tool that it names, on its args."
        require_equal(message.text, expected, why)
    # A model gives arguments in any order, and sometimes writes a number as text.
    for args in ({"amount": 3, "start": 10}, {"start": "10", "amount": "3"}):
        try:
            got = run("take_away", args, "call_9").text
        except TypeError as error:
            got = describe(error)
        require_equal(
            got,
            "7",
            f"The call asked for take_away with {args}. Use the tool's .invoke, which matches "
            "arguments by name and checks their types.",
            kind="Does not run the tool with .invoke",
        )


@checks(
    nudge="Follow the picture. Each time round, the model's reply goes into messages first, "
    "then one result for each of its calls.",
    approach="Count steps, and loop while the count is under max_steps. Inside: invoke "
    "model_with_tools, append the reply, and return messages if reply.tool_calls is empty; "
    "otherwise append run_tool_call(call, tools_by_name) for each call. After the loop, raise.",
)
def run_agent(attempt: Callable[..., Any]) -> None:
    def run(script: list[Any], **limit: int) -> list[BaseMessage]:
        watched = WatchedModel(script)
        try:
            messages = attempt(watched.model, [double, greet], "Go.", **limit)
        except Exception as error:
            raise _explained(error) from error
        require_type(messages, list, "the whole list of messages")
        messages = [
            message for message in convert_to_messages(messages) if message.type != "system"
        ]
        require(watched.requests, "The model was never asked. Invoke model_with_tools.")
        require(
            "tools" in watched.requests[0],
            "The model saw no tools. Ask model_with_tools.",
            kind="Asks the model without its tools",
        )
        require(
            messages and messages[-1].text == "Done.",
            "The last message should be the model's final answer. Append every reply, and go "
            "round again until one has no tool calls.",
            kind="Does not end with the final answer",
        )
        return messages

    run(["Done."])
    two_calls = [call("double", number=1), call("greet", name="Ada")]
    messages = run([call("double", number=4), two_calls, "Done."], max_steps=3)
    require_equal(
        [message.type for message in messages],
        ["human", "ai", "tool", "ai", "tool", "tool", "ai"],
        "The model asked for one tool, then two, then answered.",
    )
    stuck = WatchedModel([call("double", number=1)], repeat=True)
    with suppress(RuntimeError):
        attempt(stuck.model, [double], "Go.", max_steps=4)
        raise Wrong(
            "A model never stopped asking for tools, and your loop raised no RuntimeError.",
            kind="No error at the step limit",
        )
    require_equal(
        len(stuck.requests),
        4,
        "With max_steps=4, count the calls to the model.",
        kind="Miscounts the steps",
    )


def _explained(error: Exception) -> Exception:
    said = describe(error)
    if "No tool result answers" in said:
        return Wrong(
            "The model asked for a tool and got no result for it. One turn can hold several "
            "calls, and each needs its own ToolMessage before you ask again.",
            kind="Leaves a tool call without a result",
        )
    if "answers no call" in said:
        return Wrong(
            "A result came without its call. Append the model's reply before the results.",
            kind="Adds a result before its call",
        )
    if type(error) is RuntimeError:
        return Wrong(
            "Your loop gave up although the model answered within max_steps. Allow exactly "
            "max_steps calls to the model, and return as soon as a reply has no tool calls.",
            kind="Miscounts the steps",
        )
    return error
