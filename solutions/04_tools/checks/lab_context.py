"""Checks and hints for the parts of the coding agent that manage its context."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import StructuredTool

from workshop import WorkshopError, call, scripted
from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal, require_type

from .lab_tools import POINTS, make_link, project, refusal


@checks(
    nudge="Merge first, and judge the list that results, not only what was sent.",
    approach="todos | sent is a new dictionary that keeps the old order. Check its values, and return it.",
    points=POINTS,
)
def revise(attempt: Callable[..., Any]) -> None:
    todos = {"read": "doing", "fix": "todo", "test": "todo"}
    given = dict(todos)
    got = attempt(given, {"ship": "todo", "test": "doing", "read": "done"})
    require_type(got, dict, "a dictionary")
    left = [item for item in got.items() if item[1] != "done"]
    wanted = [("fix", "todo"), ("test", "doing"), ("ship", "todo")]
    situation = (
        "The model finished read, began test, added ship and left out fix. What is unfinished:"
    )
    require_equal(left, wanted, situation, kind="Loses an item")
    for sent in ({"fix": "doing"}, {"fix": "almost"}):
        given = dict(todos)
        message = f"With {todos}, the update {sent} should be refused."
        require(refusal(attempt, given, sent) is not None, message, kind="Accepts a bad update")
        require(given == todos, "A refused update changed the list.", kind="Changes the list")


_SKILLS = {
    "skills/a/SKILL.md": "No front matter: BODY",
    "skills/b/SKILL.md": "---\ndescription: [never closed\n---\nBODY",
    "skills/plain/SKILL.md": "---\nname: plain\ndescription: For menus.\n---\nBODY\n---\nBODY",
    "skills/folded/SKILL.md": "---\nname: folded\ndescription: >\n  For long\n  lines.\n---\nBODY",
    "skills/windows/SKILL.md": '\ufeff---\r\nname: windows\r\ndescription: "Use: cafés"\r\n---\r\nBODY',
}


@checks(
    nudge='Which encoding reads a file with or without a byte-order mark? And what if a file has no "---"?',
    approach='Read with "utf-8-sig". For each skills/*/SKILL.md, give the text between the first two '
    '"---" to yaml.safe_load, inside a try. Add a line with the relative path and the description. '
    "Skip any file that resolves to a place outside root.",
    points=POINTS,
)
def instructions(attempt: Callable[..., Any]) -> None:
    with project({"AGENTS.md": "Be brief.\nWrite “naïve”."}) as root:
        require_type(text := attempt(root), str, "text")
        require("Write “naïve”." in text, "AGENTS.md, which is UTF-8, should be in it whole.")
    with project(_SKILLS) as root:
        message = "This project has no AGENTS.md, and two broken skills beside three sound ones."
        with Wrong.instead_of(Exception, f"{message} Your code raised an error.", kind="Crashes"):
            text = attempt(root).replace("\\", "/")
    for name, about in {"plain": "For menus.", "folded": "long lines.", "windows": "cafés"}.items():
        path = f"skills/{name}/SKILL.md"
        message = f"The description or the path of this skill is missing: {_SKILLS[path]!r}"
        require(about in text and path in text, message, kind="Misses a skill")
    require("BODY" not in text, "A skill's body is in the prompt.", kind="Loads every skill")
    with project({"../key": "---\ndescription: SECRET\n---", "skills/a/other": ""}) as root:
        for name in ("AGENTS.md", "skills/a/SKILL.md"):
            if make_link(root / name, root.parent / "key"):
                message = f"{name} is a link to a file outside the project, and you read it."
                with suppress(ValueError):
                    require("SECRET" not in attempt(root), message, kind="Follows a link outside")


@checks(
    nudge="What happens to the first file when a second long result arrives?",
    approach="Name the file after a hash of the result, and write it as UTF-8 to inside(root, name). "
    "Return the first and last hundred characters, with the file's name between them.",
    points=POINTS,
)
def offload(attempt: Callable[..., Any]) -> None:
    with project() as root:
        require_equal(attempt("x" * 1000, root), "x" * 1000, "This result just fits.")
        results = [f"START {'é' * 3000} {n} {'→' * 3000} END" for n in range(3)]
        for result, got in [(result, attempt(result, root)) for result in results]:
            require_type(got, str, "text")
            require(
                len(got) <= 1000, f"It returned {len(got)} characters.", kind="Floods the context"
            )
            require("START" in got and "END" in got, "Show how the result starts, and how it ends.")
            files = [file for file in root.rglob("*") if file.is_file()]
            named = [f for f in files if f.relative_to(root).as_posix() in got.replace("\\", "/")]
            require(
                result.encode() in [file.read_bytes() for file in named],
                "After three long results, one is not in the file that its reply names, as UTF-8.",
                kind="Loses a result",
            )
    with project() as first, project({"../folder/file": "mine"}) as root:
        attempt(results[0], first)
        # A stranger's repository can hold a link under just the name that the answer will use.
        outside = root.parent / "folder"
        for made in first.iterdir():
            make_link(root / made.name, outside if made.is_dir() else outside / "file")
        refusal(attempt, results[0], root)
        require(
            [file.read_bytes() for file in outside.iterdir() if file.is_file()] == [b"mine"],
            "The project had a link where you put your file, and you wrote outside it.",
            kind="Follows a link outside",
        )


def _turn(name: str, *results: str) -> list:
    calls = [{"name": "f", "args": {}, "id": f"{name}{n}"} for n in range(len(results))]
    replies = [ToolMessage(text, tool_call_id=f"{name}{n}") for n, text in enumerate(results)]
    return [AIMessage("", tool_calls=calls), *replies]


@checks(
    nudge="Cut only just before an AIMessage. Of what is before the cut, what must stay as it is?",
    approach="Cut before the AIMessage that is `keep` from the end. From the old part, keep the system "
    "and human messages, then add one AIMessage with a summary of all of it, then the rest.",
    points=POINTS,
)
def compact(attempt: Callable[..., Any]) -> None:
    seen: list[list] = []

    def summarise(messages: list) -> str:
        seen.append(messages)
        return "SUMMARY" + " port 81" * any("port 81" in message.text for message in messages)

    start = [SystemMessage("Rules."), HumanMessage("Fix it."), *_turn("a", "It is port 81.")]
    require_type(got := attempt(list(start), summarise, 1), list, "a list of messages")
    require(got == start and not seen, "With nothing to cut, change nothing, and call no model.")
    history = [*start, HumanMessage("Spare the database."), *_turn("b", "noise")]
    for name in "cde":
        last = _turn(name, "one", "two", "three")
        history = attempt([*history, *last], summarise, 1)
        texts = [message.text for message in history]
        require(history[-4:] == last, "The last turn, of three calls, should be kept whole.")
        said = [message.text for message in history if message.type in ("system", "human")]
        wanted = ["Rules.", "Fix it.", "Spare the database."]
        situation = "The system and human messages should be just those that were given."
        require_equal(said, wanted, situation, kind="Loses or forges the user's words")
        require(len(history) == 8, f"Expected those three, a summary and one turn; got {texts}.")
        message = "A fact that the summary would keep is gone. Is it given all that you cut?"
        require("port 81" in " ".join(texts), message, kind="Loses a fact")
        with Wrong.instead_of(WorkshopError, "A provider would refuse this history."):
            scripted(["Fine."], repeat=True).invoke(history)


@checks(
    nudge="What is the last message of run_agent's list when the steps run out?",
    approach="Call run_agent with only the read_file tool. Return the last message's text if it is an "
    "AIMessage, and otherwise a sentence that says that it did not finish.",
    points=POINTS,
)
def delegate(attempt: Callable[..., Any]) -> None:
    names = ["write_file", "read_file", "explore", "deploy"]
    tools = [
        StructuredTool.from_function(lambda: "CONTENTS", None, name, "A tool.") for name in names
    ]
    watched = WatchedModel([call("read_file"), "It is in shop.py."])
    require_type(got := attempt(watched.model, tools, "Where is it?"), str, "text")
    offered = [tool["function"]["name"] for tool in watched.requests[0].get("tools", [])]
    require_equal(offered, ["read_file"], "The sub-agent's tools:", kind="Gives it too many tools")
    require("Where is it?" in " ".join(watched.sent("user")), "It was not sent the question.")
    require("It is in shop.py." in got, "The sub-agent's answer is missing.")
    stuck = attempt(WatchedModel([call("read_file")], repeat=True).model, tools, "Where is it?")
    for text, when in [(got, "answered"), (stuck, "ran out of steps")]:
        message = f"The sub-agent {when}, and the parent got a file that it had read."
        require("CONTENTS" not in str(text), message, kind="Leaks the sub-agent's history")
    require(stuck, "The sub-agent ran out of steps, and the parent was told nothing.")
