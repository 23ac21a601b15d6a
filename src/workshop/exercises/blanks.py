"""Turning a solution into its exercise."""

import ast
import re
from textwrap import dedent

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
PLACEHOLDERS = (
    "raise NotImplementedError  # Replace this line with your code.",
    "# Write your code here.",
)
"""What takes a solution's place inside a function, and outside one."""

_BLOCK = re.compile(rf"^( *){BEGIN}\n(.*?)^ *{END}$", re.M | re.S)


def blank(code: str) -> str:
    """The code with each solution block replaced by a place to write."""
    if code.count(BEGIN) != len(_BLOCK.findall(code)):
        raise ValueError(f"A '{BEGIN}' has no '{END}':\n{code}")
    if BEGIN not in code:
        return code
    functions = [
        range(node.lineno, (node.end_lineno or 0) + 1)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]

    def gap(block: re.Match[str]) -> str:
        line = code.count("\n", 0, block.start()) + 1
        inside, outside = PLACEHOLDERS
        return block[1] + (inside if any(line in lines for lines in functions) else outside)

    return _BLOCK.sub(gap, code)


def answers(code: str) -> str:
    """Only what the learner was to write."""
    return "\n\n...\n\n".join(dedent(body).strip() for _, body in _BLOCK.findall(code))


def without_markers(code: str) -> str:
    return _BLOCK.sub(lambda block: block[2].rstrip(), code)
