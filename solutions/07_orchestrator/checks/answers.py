"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

CALL_LIMIT = (
    "from langchain.agents.middleware import ModelCallLimitMiddleware\n"
    "    limit = ModelCallLimitMiddleware(run_limit=12)\n    "
)

WRONG = {
    "make_delegate": [
        ("description=description", "description=card.description", "every skill's"),
        ("name=name", 'name="ask_math_agent"', "ask_night_sky_agent"),
        ("name=name", 'name=f"ask_{card.name}_agent"', "ask_night_sky_agent"),
        ("coroutine=delegate", "func=delegate", "not as func="),
        ("except WorkshopError", "except KeyError", "went down"),
    ],
    "orchestrator.py": [
        ("{team}", "- ask_math_agent, ask_text_agent", "Build the list"),
        ("try once more, then say what is missing. Never guess.", "invent a plausible number.", "make something up"),
        (", system_prompt=prompt", "", "no system prompt"),
        (", middleware=[RepeatedCallGuard()]", "", "two taxis"),
        ("agent.with_config(recursion_limit=40)", "agent", "no step limit"),
        ("recursion_limit=40", "recursion_limit=5", "too few"),
    ],
    "my_specialist.py": [
        ("agent.with_config(recursion_limit=10)", "agent", "no step limit"),
        ('            examples=["Convert 20 Celsius to Fahrenheit."],\n', "", "an example"),
        ("[to_fahrenheit]", "[to_kelvin]", "NameError: name 'to_kelvin'"),
        ("celsius * 9", "kelvin * 9", "NameError: name 'kelvin'"),
        ("[to_fahrenheit]", "[]", "used no tool"),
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
    "ask_any": [
        ("text, **ids)\n        except", "text)\n        except", "id was lost"),
        ("raise WorkshopError(", "return str(", "No replica answered"),
        ("remote.ask(text,", 'remote.ask("text",', "text that you were given"),
        ("in replicas", "in replicas[:1]", "you gave up"),
        ("in replicas", "in replicas[::-1]", "first replica that answers"),
    ],
}  # fmt: skip

SOUND = {
    "make_delegate": [('" ".join([card.description', '"\\n- ".join([card.description')],
    "my_specialist.py": [("def build_agent()", "async def build_agent()")],
    "score_run": [("return expected in words_in(messages[-1].text), called == path", "return [expected in words_in(messages[-1].text), called == path]")],
    "unsupported_numbers": [('in ("human", "tool")', '!= "ai"')],
    "ask_any": [("except WorkshopError:", "except (WorkshopError, ConnectionError):")],
    "orchestrator.py": [
        ("If a specialist fails, try once more, then say what is missing. Never guess.", "With no usable reply, ask again, then tell the user so. Do not estimate, guess or invent."),
        ("return agent.with_config(recursion_limit=40)", CALL_LIMIT + "return create_agent(model, tools, system_prompt=prompt, middleware=[limit, RepeatedCallGuard()])"),
    ],
}  # fmt: skip
