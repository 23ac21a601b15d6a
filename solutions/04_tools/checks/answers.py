"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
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
}  # fmt: skip

SOUND = {
    "RoundArgs": [("places: int = Field(ge=0, le=6,", "places: int = Field(gt=-1, lt=7,")],
    "send_with_approval": [('interrupt(draft) != "yes"', 'interrupt(draft).strip().lower() not in ("y", "yes")')],
    "get_with_retry": [
        ("asyncio.sleep(0.1)", "asyncio.sleep(0.05 * 2**attempt)"),
        ("http.get(path, timeout=1)\n        except httpx.TransportError", "asyncio.wait_for(http.get(path), 1)\n        except (httpx.TransportError, TimeoutError)"),
    ],
    "run_together": [("results = await asyncio.gather(*jobs)", "results = [await task for task in [asyncio.create_task(job) for job in jobs]]")],
    "best_page": [("max(shared, key=shared.get)", "sorted(shared, key=shared.get)[-1]")],
    "recent_exchanges": [("return system + (messages[starts[-keep:][0] :] if starts else [])", "return [m.model_copy() for m in system + messages[starts[max(0, len(starts) - keep)] :]]")],
    "yes_or_no": [('r"[a-z]+", reply.lower()', r'r"\b(yes|no)\b", reply.casefold()')],
}  # fmt: skip
