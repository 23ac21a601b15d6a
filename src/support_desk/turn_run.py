"""One turn as a run for the step view, from its spans and its approvals."""

import json

from support_desk import inbox
from support_desk.database import Database, Row
from support_desk.step_view.run import Step, as_tree

_KINDS = {
    "chat": ("model", ""),
    "execute_tool": ("server", "MCP"),
    "invoke_agent": ("server", "A2A"),
}


def turn_run(db: Database, turn_id: str) -> Step | None:
    """None if there is no such turn, or if work on it has not begun."""
    rows = db.run("SELECT * FROM spans WHERE trace = :t ORDER BY started", t=turn_id)
    if not rows or not (turn := inbox.get_turn(db, turn_id)):
        return None
    steps = [_step(row) for row in rows]
    # The turn has a top span for each time that it was taken up. They become the one root.
    tops = [step for step in steps if step.parent == turn_id[:16]]
    root = Step("turn", None, turn["text"], "run", process=steps[0].process, input=turn["text"])
    root.start, root.end = steps[0].start, tops[-1].end
    root.output = f"{turn['answer']}\n\nReceipt: {turn['receipt']}" if turn["done"] else ""
    root.details = {
        "about": {"Customer": turn["customer"]},
        "wire": [entry for top in tops for entry in top.details.get("wire", [])],
        "pauses": _pauses(db, turn_id, tops),
    }
    if turn["done"] and tops[-1].failed:
        root.failed, root.output = True, f"{root.output}\n\n{tops[-1].output}"
    return as_tree([root, *(step for step in steps if step.parent != turn_id[:16])])


def _step(row: Row) -> Step:
    operation, _, name = row["name"].partition(" ")
    kind, protocol = _KINDS.get(operation, ("tool", ""))
    details = json.loads(row["details"] or "{}")
    tokens_in, tokens_out = details.pop("tokens", (0, 0))
    no_reply = kind == "model" and bool(row["ended"]) and row["model"] is None
    return Step(
        id=row["id"],
        parent=row["parent"],
        name=name or details.get("reply", {}).get("model") or "model",
        kind=kind,
        protocol=protocol,
        process=row["service"],
        input=row["input"] or "",
        output=row["output"] or "",
        tokens_in=tokens_in,
        tokens_out=tokens_out,
        failed=no_reply or (row["output"] or "").startswith("Error"),
        start=row["started"] / 1e9,
        end=row["ended"] and row["ended"] / 1e9,
        details=details,
    )


def _pauses(db: Database, turn_id: str, tops: list[Step]) -> list[dict]:
    """Each request stands at the end of the top span whose messages first name it."""
    pauses = []
    for row in db.run("SELECT * FROM approvals WHERE turn = :t", t=turn_id):
        paused = [top for top in tops if top.output.startswith("Paused")] or tops
        top = next((top for top in paused if row["id"] in str(top.details)), paused[-1])
        pauses.append({"at": top.end or top.start, "question": json.loads(row["request"])})
        if row["decision"]:
            answer = json.loads(row["decision"]) | {"by": row["decided_by"]}
            pauses.append({"at": top.end or top.start, "answer": answer})
    return pauses
