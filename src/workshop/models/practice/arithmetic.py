"""Reading a step as arithmetic. Nothing is worked out here: tools do that."""

import ast
import re

from workshop.models.practice.steps import NUMBER, SLOT, Step

OPERATIONS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.Mod: "remainder",
}

_OPENING = r"^(?:(?:what(?:['’]s| is)|how much is|compute|calculate|work out|evaluate|find)\b:?\s*)"
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_INFIX = {
    r"\bplus\b": "+",
    r"\bminus\b|−": "-",
    r"\btimes\b|\bmultiplied by\b|×|(?<=[\d)] )x(?= [\d(])": "*",
    r"\bdivided by\b|\bover\b|÷": "/",
    r"\bto the power of\b|\^": "**",
    r"\bsquared\b": "** 2",
    r"\bmod(?:ulo)?\b": "%",
    **{rf"\b{word}\b": str(value) for value, word in enumerate(_SMALL_NUMBERS.split())},
}
_PREFIX = {
    r"add|sum|(?:the )?(?:sum|total) of": "+",
    r"multiply|(?:the )?product of": "*",
    r"divide|(?:the )?quotient of": "/",
    r"(?:the )?difference (?:between|of)": "-",
}


def parse(step: Step) -> ast.BinOp | None:
    """The step's expression, or None unless the whole step is one."""
    text = re.sub(_OPENING, "", step.text.lower()).rstrip("= ")
    text = re.sub(SLOT, lambda slot: _operand(step.value(slot[0])), text)
    for words, symbol in _INFIX.items():
        text = re.sub(words, symbol, text)
    text = re.sub(r"^subtract (.+) from (.+)", r"(\2) - (\1)", text)
    for words, symbol in _PREFIX.items():
        if found := re.fullmatch(rf"(?:{words}) (.+?)(?: together)?", text):
            operands = re.split(r",? (?:and|by|to|with) |, ", found[1])
            text = f" {symbol} ".join(f"({operand})" for operand in operands)
    is_percentage = re.search(r"\d%(?!\d)", text)  # "50% - 10" is not a remainder
    if is_percentage or not re.fullmatch(r"[-+*/%().e\d\s]+", text):
        return None
    try:
        tree = ast.parse(text.strip(), mode="eval").body
        return tree if isinstance(tree, ast.BinOp) and _is_arithmetic(tree) else None
    except (SyntaxError, RecursionError):
        return None


def _operand(value: str) -> str:
    return f"({value})" if re.fullmatch(rf"{NUMBER}|[-+*/%().\d\s]+", value) else "?"


def _is_arithmetic(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return type(node.op) in OPERATIONS and all(map(_is_arithmetic, (node.left, node.right)))
    return bool(re.fullmatch(NUMBER, ast.unparse(node)))


def to_number(text: str) -> int | float:
    """A whole number stays whole, so that a tool that wants an integer accepts it."""
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return int(float(text)) if float(text).is_integer() and "e" not in text else float(text)
