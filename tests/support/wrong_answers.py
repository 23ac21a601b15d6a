"""Likely mistakes: (text in the solution, what a learner writes instead, what the check says)."""

WRONG = {
    "chat": [
        ("    history.append(reply)\n", "", "should add two messages"),
        ("model.invoke(history)", "model.invoke(text)", "Send all of history"),
        ("return reply.text", "return reply", "the reply's text"),
        ("append(reply)", "append(reply.text)", "as an AIMessage"),
    ],
    "run_tool_call": [
        ('tool_call_id=call["id"]', 'tool_call_id=call["name"]', "by the call's id"),
        ('ToolMessage(str(result), tool_call_id=call["id"])', "result", "a ToolMessage"),
        ('invoke(call["args"])', "invoke(call)", "on its args"),
        ('invoke(call["args"])', 'func(*call["args"].values())', "matches arguments by name"),
        ('invoke(call["args"])', 'func(**call["args"])', "checks their types"),
    ],
    "run_agent": [
        ("in reply.tool_calls:", "in reply.tool_calls[:1]:", "each needs its own ToolMessage"),
        ("while steps < max_steps", "while True", "does the loop ever end"),
        ("steps < max_steps", "steps <= max_steps", "max_steps=4"),
        ("model_with_tools.invoke", "model.invoke", "saw no tools"),
        ("        messages.append(reply)\n", "", "Append every reply"),
        ("    steps = 0", "    while True:\n        pass\n    steps = 0", "loop that never ends"),
    ],
    "crate_model": [
        ('"call_2"', '"call_1"', "id of its own"),
        ("{results[2]}", "95", "Take the numbers from the results"),
        ('"south"', '"north"', "should have 313"),
        ("    if len(results) == 0:", '    crate_model.turn = getattr(crate_model, "turn", -1) + 1\n    if crate_model.turn:\n        return AIMessage("Done.")\n    if len(results) == 0:', "two different replies"),
    ],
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
    "route": [("else END", 'else "END"', "constant END"), ("[-1]", "[1]", "only an earlier one")],
    "build_graph": [
        (', ["tools", END])', ")", "cannot be drawn"),
        ('add_edge("tools", "model")', 'add_edge("tools", END)', "back to"),
        ('    builder.add_edge(START, "model")\n', "", "edge from START"),
        ('add_conditional_edges("model", route, ["tools", END])', 'add_edge("model", "tools")', "never ended"),
        (".with_config(recursion_limit=20)", "", "no step limit"),
        ("compile(checkpointer)", "compile()", "checkpointer was left out"),
    ],
    "build_report": [
        ('        builder.add_edge(name, "total")\n', "", "No total was set"),
        ('sum(state["counts"].values())', 'len(state["counts"])', "Add up the values"),
    ],
    "build_orders": [
        ('["stock", "approve"], "confirm")', '"stock", "confirm").add_edge("approve", "confirm")', "ran 2 times"),
        ('["stock", "approve"], "confirm")', '"approve", "confirm")', "does not wait for stock"),
        ('["stock", "approve"]', '["stock", "approve", "audit"]', "waits for audit"),
    ],
    "before_last_exchange": [
        ("finished[1].config", "history[1].config", "mid-exchange"),
        ("finished[1].config", "finished[-1].config", "which exchange"),
        (" if len(finished) > 1 else None", "", "return None"),
    ],
    "RoundArgs": [
        ("ge=0, le=6", "gt=0, lt=6", "include the ends"),
        ('Literal["up", "down", "nearest"]', "str", "Use Literal"),
        (', description="Which way."', "", "no description"),
        ("number: float", "number: object", "the type float"),
    ],
    "send_with_approval": [
        ("    if interrupt", "    outbox.append(draft)\n    if interrupt", "before anyone approved"),
        ('interrupt(draft) != "yes"', "not interrupt(draft)", "answered 'no'"),
        ('interrupt(draft) != "yes"', 'interrupt(draft) not in "yes"', "answered ''"),
    ],
    "run_together": [
        (".ainvoke(", ".invoke(", "use .ainvoke"),
        ("await asyncio.gather(*jobs)", "[await job for job in jobs]", "one after another"),
        ('tool_call_id=call["id"]', 'tool_call_id=call["name"]', "its own id"),
        ('.ainvoke(call["args"])', '.coroutine(*call["args"].values())', "by name"),
    ],
    "best_page": [
        ("if not any(shared.values())", "if not shared", "No page shares"),
        (" [{best}]", "", "text and source"),
        ("len(keywords(query) & keywords(text))", "sum(word in text.lower() for word in keywords(query))", "whole words"),
    ],
    "recent_exchanges": [
        ("return system + ", "return ", "system message must stay"),
        ("starts[-keep:][0]", "-2 * keep", "differ in length"),
        ("starts[-keep:][0]", "starts[-keep]", "fewer exchanges"),
    ],
    "get_with_retry": [
        ("await asyncio.sleep", "asyncio.sleep", "at once"),
        ("< 500", "< 400", "404 will not get better"),
        ("httpx.TransportError", "httpx.TimeoutException", "Catch httpx.TransportError"),
        (", timeout=1", "", "timeout=1"),
        ("await asyncio.sleep", '__import__("time").sleep', "stops every other job"),
    ],
    "yes_or_no": [
        ('set(re.findall(r"[a-z]+", reply.lower())) & {"yes", "no"}', '{w for w in ("yes", "no") if w in reply.lower()}', "not the word"),
        ("len(found) == 1", "found", "both words"),
        ('set(re.findall(r"[a-z]+", reply.lower())) & {"yes", "no"}', '[w for w in re.findall(r"[a-z]+", reply.lower()) if w in ("yes", "no")]', "same word twice"),
    ],
    "math_server.py": [
        ("if b == 0:", "if not a or not b:", "divide(0, 4) failed"),
        ("if b == 0:", "if b <= 0:", "refuse a good value"),
        ("return a - b", "return b - a", "Expected -7"),
        ("@mcp.tool()\ndef divide", "def divide", "@mcp.tool() above it"),
        ("return a / b", "return a / b)", "SyntaxError: unmatched"),
    ],
    "text_server.py": [
        ("text.split()", 'text.split(" ")', "copes with gaps"),
        ("mcp.run()", "pass", "mcp.run()"),
        ("    return text[::-1]", "    while True:\n        pass", "loop that never ends"),
    ],
    "notes_server.py": [
        ('return f"Saved: {text}"', 'return ""', "said nothing"),
        ('"INSERT INTO notes (text) VALUES (?)", text', 'f"INSERT INTO notes (text) VALUES ({text!r})"', "value for a ?"),
        ('"INSERT INTO notes (text) VALUES (?)", text', "f\"INSERT INTO notes (text) VALUES ('{text}')\"", "value for a ?"),
        (' or "There are no notes yet."', "", "With no notes"),
        ("ORDER BY id", "ORDER BY id DESC LIMIT 1", "After a restart"),
    ],
    "call_for_text": [
        ("if result.isError", "if not result.content", "isError"),
        (' if block.type == "text"', "", "image block"),
    ],
    "guide_server.py": [
        ("@mcp.prompt()\ndef review", "def review", "Unknown prompt"),
        ("is: {RULES[topic]}", "is: {topic}", "quote the rule"),
    ],
    "needless_calls": [
        ("enumerate(turns, 1)", "enumerate(turns)", "from 1"),
        ('in call["args"].values()', '== call["args"]["b"]', "either side"),
    ],
    "booking_server.py": [
        (" or not answer.data.sure", "", "sent sure=False"),
        ('answer.action != "accept" or not answer.data.sure', "not answer.data.sure", "Check answer.action"),
    ],
    "packing_server.py": [
        ("put_back(taken)", "put_back(crates)", "just the crates taken"),
        ("await ctx.report_progress", "ctx.report_progress", "await ctx.report_progress"),
    ],
    "oauth_server.py": [
        ("issuer=issuer, ", "", "another issuer"),
        ("audience=audience)", 'options={"verify_aud": False})', "another server"),
        ("except jwt.InvalidTokenError", "except jwt.ExpiredSignatureError", "Catch jwt.InvalidTokenError"),
    ],
    "find_issuer": [
        ('["authorization_servers"][0]', '["authorization_servers"]', "the first"),
        ("response.status_code != 401", "response.status_code == 200", "Check for 401"),
    ],
    "stock_server.py": [
        ("Annotated[int, Field(ge=1)]", "int", "smallest amount"),
        ('Literal["north", "south"]', "str", "Use Literal"),
        ("@mcp.tool()\ndef restock", "@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))\ndef restock", "not on restock"),
    ],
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
    ],
    "text_agent.py": [
        ("agent.with_config(recursion_limit=40)", "agent", "no step limit"),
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
    ],
    "tokens_by_agent": [
        ("while agent", "if agent", "nearest AGENT"),
        ('totals.get(agent["name"], 0) + tokens', "tokens", "Add up all"),
    ],
    "versions_of": [
        ("[card, *card", "[*card", "version at the top"),
        ('".".join(version.split(".")[:2])', "version", "third number"),
    ],
    "make_delegate": [
        ("description=description", "description=card.description", "every skill's"),
        ("name=name", 'name="ask_math_agent"', "ask_sky_agent"),
    ],
    "orchestrator.py": [
        ("{team}", "- ask_math_agent, ask_text_agent", "Build the list"),
        (", system_prompt=prompt", "", "no system prompt"),
        ("agent.with_config(recursion_limit=40)", "agent", "no step limit"),
        ("recursion_limit=40", "recursion_limit=5", "too few"),
    ],
    "my_specialist.py": [
        ("agent.with_config(recursion_limit=10)", "agent", "no step limit"),
        ('            examples=["Convert 20 Celsius to Fahrenheit."],\n', "", "an example"),
        ("[to_fahrenheit]", "[]", "used no tool"),
    ],
    "my_verdicts": [
        ('"B": (True, False)', '"B": (True, True)', "which tools did it call"),
        ('"D": (False, True)', '"D": (True, True)', "last tool result"),
    ],
    "score_run": [
        ("words_in(messages[-1].text)", "messages[-1].text", "the answer is 120"),
        ("called == path", "set(called) == set(path)", "wrong order"),
        ("called == path", "all(a == b for a, b in zip(called, path))", "is missing"),
    ],
    "unsupported_numbers": [
        ('("human", "tool")', '("tool",)', "user supplied"),
        ('in messages if message.type in ("human", "tool")', "in messages[:-1]", "no evidence"),
        ("numbers_in(messages[-1].text) - numbers_in(evidence)", '{n for n in numbers_in(messages[-1].text) if f"{n:g}" not in evidence}', "only a part"),
    ],
    "for_old_client": [
        ('"stdio" if "command" in server else "streamable_http"', '"stdio"', "with a URL"),
        ('config["mcpServers"].items()', "config.items()", "no outer key"),
    ],
    "fan_out": [
        (' or "reply"', "", "With no order"),
        ('ticket["customer"]', '"ada"', "the ticket's customer"),
        ('Send("look_up", job)', "job", "Wrap each job"),
    ],
    "recall": [
        ('("facts", ticket["customer"])', '("facts",)', "another customer's facts"),
        ('item.value["text"]', "item", "not the item"),
        ("runtime.store", "store", "Search runtime.store"),
    ],
    "reply_tokens": [
        ('source["langgraph_node"] == "reply"', "True", "another node's"),
        ("yield chunk.text", "yield chunk", "not the chunk"),
        ("yield chunk.text", "return chunk.text", "Use `yield`"),
    ],
    "track_my_order": [
        ("runtime.context.id", '"ada"', "ben is signed in"),
        ('rows[0]["place"]', "rows[0]", "Leeds depot"),
    ],
    "page_of_orders": [
        ("len(rows) > PAGE_SIZE", "len(rows) >= PAGE_SIZE", "exactly five"),
        ("(page - 1) * PAGE_SIZE", "page * PAGE_SIZE", "page 1 of cleo"),
        ("rows[:PAGE_SIZE]", "rows", "page 1 of dev"),
    ],
    "build_support_agent": [
        (', HumanInTheLoopMiddleware({"refund": True})', "", "nobody had approved"),
        ("ModelCallLimitMiddleware(run_limit=4), ", "", "Limit its calls"),
        ("run_limit=4", "thread_limit=4", "fifth message"),
        (", checkpointer=InMemorySaver()", "", "cannot be resumed"),
        ('{"refund": True}', "{t.name: True for t in tools}", "Only refund needs approval"),
    ],
    "verify_token": [
        ("audience=audience", 'options={"verify_aud": False}', "another service"),
        ("audience=audience", 'options={"verify_signature": False}', "another secret"),
        ("jwt.InvalidTokenError", "jwt.InvalidSignatureError", "Return None"),
    ],
    "add_order_tools": [
        ("customer_of(ctx)", '"ada"', "When cleo calls"),
        ("ctx: Context, page", "ctx: Context, customer: str, page", "only page"),
        ("    @mcp.tool()\n", "", "no list_orders"),
    ],
    "pay_once": [
        ("            return\n", "            pass\n", "the same approval again"),
        ("with db.transaction() as run:", "for run in [db.run]:", "one transaction"),
        ("            return\n", "            raise ValueError\n", "That is no error"),
    ],
    "report_outcome": [
        ('result.get("__interrupt__")', "None", "a run that paused"),
        ("reason(error)", '"Failed."', "give the reason"),
        ("json.dumps(interrupts[0].value)", "str(interrupts[0].value)", "as JSON"),
        ("except Exception", "except ValueError", "Catch it"),
    ],
    "task_input": [
        ("if not is_reply", "if True", "a Command"),
        ("if not is_reply", 'if not text.startswith("{")', "for a new task"),
        ("resume_with(state.interrupts, [json.loads(text)])", '__import__("langgraph.types").types.Command(resume=json.loads(text))', "Two requests wait"),
    ],
    "relay": [
        ("task(send)", "send", "a second remote task"),
        ("send_once(json", "send(json", "sent again"),
        ("while reply", "if reply", "asked less often"),
    ],
    "state_changes": [
        ("before | after", "after", "A key is gone"),
        ("before | after", "before", "A key is new"),
    ],
    "pass_hat_k": [
        ("comb(sum(passes), k) / comb(len(passes), k)", "(sum(passes) / len(passes)) ** k", "k=2"),
        ("sum(chances) / len(chances)", "min(chances)", "Expected 0.5"),
    ],
    "test_a_rejected_refund_is_not_paid": [
        ('assert desk.db.run("SELECT * FROM refunds") == []', "assert desk", "Assert on the database"),
        ('"order": 1002', '"order": 2002', "rejected nothing"),
        ("staff=reject", "staff=approve", "fails on the real desk"),
    ],
    "with_trace": [
        ("dict(headers)", "headers", "changed the given"),
        ("dict(headers)", "{}", "must be kept"),
    ],
    "handle_traced": [
        (", context=propagate.extract(headers)", "", "a new trace"),
        ("        return work()", "        pass\n    return work()", "inside the span"),
    ],
    "ask_any": [
        ("text, **ids)\n        except", "text)\n        except", "id was lost"),
        ("raise WorkshopError(", "return str(", "No replica answered"),
        ("remote.ask(text,", 'remote.ask("text",', "text that you were given"),
    ],
}  # fmt: skip
