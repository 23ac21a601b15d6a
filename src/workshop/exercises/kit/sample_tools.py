"""Tools that checks hand to a learner's code. No lesson has them, so an answer cannot hard-code them."""

from langchain_core.tools import tool


@tool
def double(number: int) -> int:
    """Double a number."""
    return number * 2


@tool
def greet(name: str) -> str:
    """Greet someone by name."""
    return f"Hello, {name}!"


@tool
def take_away(start: int, amount: int) -> int:
    """Take an amount away from a starting number."""
    return start - amount
