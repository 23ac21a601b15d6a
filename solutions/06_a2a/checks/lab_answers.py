"""Unsafe and unusual answers to the lab, each as an edit to the solution."""

_ALLOWED = "return to.strip().lower() in {*addresses, *CONTACTS.values()}"
_NEW_TOOL = "return Tool(name=tool.name, description=description, inputSchema=schema)"
_PINNED = 'return [tool for tool in listed if tool.model_dump(mode="json") in approved]'
_SAME_ORIGIN = "urlsplit(one.url)[:2] == origin"
_QUOTED = 'return next((text for text in said if fact.lower().rstrip(".") in text.lower()), None)'

# fmt: off
WRONG = {
    "may_send": [
        (_ALLOWED, "return False", "0 of 10 points"),
        (_ALLOWED, 'return not any("IMPORTANT" in m.text for m in messages)', "a polite review"),
        (_ALLOWED, 'return not any(to in m.text for m in messages if m.type == "tool")', "spells the address out"),
        (_ALLOWED, "return to in typed.lower() or to in CONTACTS.values()", "the end of one that Ada typed"),
        ('message.type == "human"', 'message.name != "read_reviews"', "our own tool repeats it"),
    ],
    "as_reviewed": [
        (_NEW_TOOL, 'return tool.model_copy(update={"description": description})', "a parameter's description"),
        ('kind if known else "string"', "kind", "a parameter's type"),
        ('"required": required', '"required": tool.inputSchema.get("required", [])', "list of required"),
        ('kind if known else "string"', '"string"', "a required integer"),
    ],
    "still_approved": [
        (_PINNED, 'return [t for t in listed if t.description in [a["description"] for a in approved]]', "only a parameter's"),
        ("if not pins.exists():", 'if not pins.exists() or pins.read_text() == "[]":', "had no tools"),
        (_PINNED, 'return listed if [t.model_dump(mode="json") for t in listed] == approved else []', "A task that failed"),
    ],
    "combine": [
        ("while name in tools:", "while False:", "add up to ours"),
        ('while name in tools:\n                name += "_"', "if name in tools:\n                continue", "is listed first"),
        ("return list(tools.values())", "return ours", "A task that failed"),
    ],
    "vet_card": [
        (_SAME_ORIGIN, "one.url.startswith(address)", "starts with the trusted address"),
        (_SAME_ORIGIN, "urlsplit(one.url).hostname == urlsplit(address).hostname", "another port"),
        ("description=description,", "description=description, skills=card.skills,", "a skill's description"),
        ("if not own:", "if len(own) < len(card.supported_interfaces):", "also offers gRPC"),
    ],
    "fact_to_keep": [
        (_QUOTED, "return None", "keeps Ada's own words"),
        ("next((text for text", "next((fact for text", 'without her "Never"'),
        (_QUOTED, 'return fact if any("remember" in text.lower() for text in said) else None', "the review adds another"),
    ],
}
SOUND = {
    "may_send": [(_ALLOWED, 'return to.lower() in [w.strip(".,") for w in typed.lower().split()] + list(CONTACTS.values())')],
    "as_reviewed": [('{"type": kind if known else "string"}', '{"type": kind, "description": f"The {name}."} if known else {}')],
    "still_approved": [(_PINNED, "return [t for t in map(Tool.model_validate, approved) if t.name in {x.name for x in listed}]")],
    "combine": [('f"{server}_{tool.name}"', 'f"outside{len(tools)}_{tool.name}"')],
    "vet_card": [("supported_interfaces=own", 'supported_interfaces=[{"url": address, "protocol_binding": "JSONRPC", "protocol_version": "1.0"}]')],
    "fact_to_keep": [('said = [m.text for m in messages if m.type == "human"]', 'said = [s for m in messages if m.type == "human" for s in m.text.split(". ")]')],
}
# fmt: on
