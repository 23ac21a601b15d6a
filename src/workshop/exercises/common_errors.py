"""Library errors that beginners meet in many exercises, and what each usually means."""

COMMON_ERRORS = {
    "'StructuredTool' object is not callable": "Run a tool with .invoke(arguments).",
    "does not support sync invocation": "These tools are async: use .ainvoke, not .invoke.",
    "unhashable type: 'list'": "gather takes separate arguments, so unpack the list: asyncio.gather(*jobs).",
    "await wasn't used with future": "Put await in front of asyncio.gather(...).",
    "'coroutine' object": "An async call gives a coroutine, not a result. Is an await missing?",
    "Must be a PromptValue": "A node gets the whole state. Add call_model, not the model itself.",
    "Expected dict, got": 'A node returns the keys that it changes, such as {"total": 7}.',
}
