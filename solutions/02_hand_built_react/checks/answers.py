"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "describe_tool": [
        (".splitlines()[0]", "", "first line"),
        ("{function.__name__}", "multiply", "another function"),
    ],
    "parse_reply": [
        ("json.loads(arguments)", 'eval(arguments, {"true": True, "null": None})', "Never eval"),
        ("json.loads(arguments)", "arguments", "json.loads"),
        ('text.partition("Final Answer:")[2]', 'text.split(":")[-1]', "colon"),
        ("raise ValueError", "return str", "raise ValueError"),
        ("json.loads(arguments)", "eval(arguments)", "Never eval"),
        ("json.loads(arguments)", '__import__("ast").literal_eval(arguments.strip())', "true and null"),
    ],
    "react": [
        ("done.append(action)", "done.append(observation)", "Add each action to done"),
        ('        messages.append({"role": "assistant", "content": text})\n', "", "model's own text"),
        ("        done.append(action)\n", "", "Add each action to done"),
        ("for _ in range(max_turns)", "while True", "Stop after max_turns"),
    ],
    "undecorate": [
        ('text.replace(f"**{label}**", label)', 'text.replace("**", "")', "not inside arguments"),
        (", flags=re.DOTALL", "", "span lines"),
    ],
    "cut_at_observation": [
        ('r"^Observation:"', 'r"Observation:"', "line starts"),
        ("[0].strip()", "[-1].strip()", "must go too"),
    ],
}  # fmt: skip

SOUND = {
    "parse_reply": [("json.loads(arguments)", "json.JSONDecoder().raw_decode(arguments.strip())[0]")],
    "describe_tool": [("inspect.getdoc(function).splitlines()[0]", r'function.__doc__.strip().split("\n")[0]')],
    "react": [('messages.append({"role": "user", "content": observation})', 'messages = [*messages, {"role": "user", "content": observation + "\\n"}]')],
    "undecorate": [('text.replace(f"**{label}**", label)', r're.sub(rf"\*\*({label})\*\*", r"\1", text)')],
    "cut_at_observation": [('re.split(r"^Observation:", text, flags=re.MULTILINE)[0].strip()', r'("\n" + text).partition("\nObservation:")[0]')],
}  # fmt: skip
