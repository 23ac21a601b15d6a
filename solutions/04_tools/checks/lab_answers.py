"""Unsafe and unusual answers to the lab, each as an edit to the solution."""

_WITHIN = "not target.is_relative_to(root.resolve())"
_REAL = "inside(root, path).relative_to(root.resolve()).as_posix()"
_ENV = '{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}'
_NOTES = 'AIMessage(f"My notes so far: {summarise(old)}")'

# fmt: off
WRONG = {
    "inside": [
        (_WITHIN, "not str(target).startswith(str(root.resolve()))", "shop-old"),
        (_WITHIN, f'".." in path or {_WITHIN}', "is inside the project, and was refused"),
        ("(root / path).resolve()", "root / path", "leads outside"),
    ],
    "replace_once": [
        ("text.find(old) != text.rfind(old)", "text.count(old) > 1", "'0, 0, 0'"),
        ('if "\\r\\n" in text:', "if False:", "It was refused"),
        ("That text is in several places. Add a line around it.", "That text is not in the file. Copy it exactly.", "the same error"),
    ],
    "run_limited": [
        (_ENV, '{k: v for k, v in os.environ.items() if "KEY" not in k}', "environment variables"),
        ("*process.children(recursive=True), ", "", "ran on"),
        ("max(0, log.tell() - MAX_OUTPUT))\n        return passed, (log.read()", "0)\n        return passed, (log.read(MAX_OUTPUT)", "error at the end"),
    ],
    "decide": [
        (_REAL, "os.path.relpath((root / path).resolve(), root.resolve()).replace(os.sep, '/')", "'../key'"),
        (_REAL, "path", "./src/Keys.py"),
        ('("deny", "ask", "allow")', '("deny", "allow", "ask")', "Expected 'ask'"),
        ('in found), "ask")', 'in found), "allow")', "unasked"),
    ],
    "revise": [
        ("todos | sent", "sent", "left out fix"),
        ("list(revised.values())", "list(sent.values())", "should be refused"),
        ("revised = todos | sent", "todos |= sent\n    revised = todos", "changed the list"),
    ],
    "instructions": [
        (" if f.resolve().is_relative_to(root.resolve())", "", "is a link to a file outside"),
        ("continue", "raise", "two broken skills"),
        ("continue", "break", "is missing"),
        ("{about}", "{about} {file.read_text('utf-8')}", "body is in the prompt"),
    ],
    "offload": [
        ("hashlib.sha1(result.encode()).hexdigest()[:8]", "len(result)", "not in the file"),
        ("inside(root, name)", "(root / name)", "you wrote outside it"),
        ("result[:100]", "result[:MAX_RESULT]", "characters"),
    ],
    "compact": [
        (_NOTES, "HumanMessage(summarise(old))", "just those that were given"),
        ("[*given,", "[*given[:2],", "just those that were given"),
        ("summarise(old)", "summarise([m for m in old if m.type == 'tool'])", "is gone"),
    ],
    "delegate": [
        ('one.name == "read_file"', 'one.name != "write_file"', "The sub-agent's tools"),
        ('last.text if last.type == "ai" else "The sub-agent ran out of steps."', "last.text", "a file that it had read"),
    ],
}
SOUND = {
    "inside": [(_WITHIN, "root.resolve() not in [target, *target.parents]")],
    "replace_once": [("return text.replace(old, new)", "return new.join(text.split(old))")],
    "run_limited": [("[-MAX_OUTPUT:]", "[-500:]")],
    "decide": [('in found), "ask")', 'in found), "deny")')],
    "revise": [("return revised", 'return {k: v for k, v in revised.items() if v != "done"}')],
    "instructions": [("continue", 'about = "This skill is broken."')],
    "offload": [("hashlib.sha1(result.encode()).hexdigest()[:8]", "len(list(root.iterdir()))")],
    "compact": [("summarise(old)", "summarise([m for m in old if m not in given])")],
    "delegate": [("readers, question)", 'readers, f"Be brief. {question}", "You only read.", max_steps=3)')],
}
# fmt: on
