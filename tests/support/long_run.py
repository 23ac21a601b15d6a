"""An invented run, as long as a test wants."""

from support_desk.step_view.run import Step, as_tree
from workshop.tracing import Run

TOOLS = [{"type": "function", "function": {"name": "read", "description": "Read one page."}}]


def long_run(turns, system=lambda turn: "Read every page."):
    """Two steps a turn, with the whole history sent at each."""
    steps, history = [Step("root", None, "long", "run", process="reader", end=turns)], []
    history.append({"role": "user", "content": "Begin."})
    for turn in range(turns):
        messages = [{"role": "system", "content": system(turn)}, *history]
        prompt = {"messages": messages, "tools": TOOLS}
        reply = {"text": "", "calls": [{"name": "read", "args": {"page": turn}}]}
        details = {"prompt": prompt, "request": {"model": "m", **prompt}, "reply": reply}
        text, where = f"Page {turn} says: " + "so on " * 30, {"process": "reader", "end": turn + 1}
        steps.append(Step(f"m{turn}", "root", "m", "model", start=turn, details=details, **where))
        steps.append(
            Step(f"t{turn}", "root", "read", "tool", start=turn + 0.5, output=text, **where)
        )
        function = {"name": "read", "arguments": f'{{"page": {turn}}}'}
        history.append(
            {"role": "assistant", "tool_calls": [{"id": f"c{turn}", "function": function}]}
        )
        history.append({"role": "tool", "tool_call_id": f"c{turn}", "content": text})
    return Run(as_tree(steps))
