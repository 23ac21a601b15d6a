"""Unsafe and unusual answers to the lab, each as an edit to the solution."""

_LABELS = "return {name: label for label, names in groups.items() for name in names.split()}"
_VERDICT = r'verdict = re.search(r"\b(pass|fail)\W*$", said.lower())'
_LINE = "f\"{order['item']}: order {order['id']}\""
_ENDS = "return max(0.0, middle - reach), min(1.0, middle + reach)"
_FAMILIAR = "middle = count / total; reach = z * sqrt(middle * (1 - middle) / total); "
_AGRESTI_COULL = (
    "n = total + 4; middle = (count + 2) / n; reach = 2 * sqrt(middle * (1 - middle) / n); "
)

# fmt: off
WRONG = {
    "my_verdicts": [
        ('"B": (True, False)', '"B": (True, True)', "which tools did it call"),
        ('"D": (False, True)', '"D": (True, True)', "Compare its receipt"),
    ],
    "my_labels": [
        ("{name: label for", '{name: "no order" for', "13 of 29 agree"),
        ("{name: label for", "{int(name): label for", "A name is text"),
        ('"05 14 51"', '"05 14"', "Still to label: 51"),
        ('"gave up":', '"error":', "Choose from"),
    ],
    "made_up_orders": [
        (r're.findall(r"\d+", seen)', "seen", "it used 70"),
        (r're.findall(r"\d+", seen)', "seen.split()", "as #7001"),
        ("{case.message}", "{case.message} {case.calls and [c.result for c in case.calls]}", "listed the orders later"),
        ("{case.prompt} ", "", "in the prompt"),
        ('seen += f" {call.result}"', "pass", "It listed the orders"),
        ("return made_up", "return made_up & {1, 123, 12345}", "It guessed 7001"),
    ],
    "judge_case": [
        ("{case.receipt}", "see above", "the receipt"),
        (_VERDICT, r'verdict = re.search(r"\b(pass|fail)\b", said.lower())', "To PASS"),
        (_VERDICT, 'verdict = re.search(r"(?s).*(pass|fail)", said.lower())', "cannot tell"),
        ("if verdict else None", 'if verdict else "pass"', "cannot tell"),
    ],
    "judge_rates": [
        ('rate("fail"), rate("pass")', 'rate("pass"), rate("fail")', "3 of 4 failures"),
        ("if truth[name] == label]", "if truth[name] == label and verdicts.get(name)]", "gives None"),
        ("if truth[name] == label]", "if truth[name] == label and name in verdicts]", "leaves out"),
        ("if right else None", "if right else 1.0", "No labelled run passes"),
    ],
    "prompt_with_orders": [
        (_LINE, "str(order)", "a stranger's text"),
        ("orders[-30:]", "orders", "With 500 orders"),
        ("orders[-30:]", "orders[:30]", "just bought"),
        (_LINE, "order['item']", "beside its own number"),
    ],
    "rate_interval": [
        (_ENDS, _FAMILIAR + _ENDS, "catches the true rate"),
        ("z = 1.96", "z = 1.64", "catches the true rate"),
        (_ENDS, "return 0.0, 1.0", "says too little"),
    ],
}
SOUND = {
    "my_verdicts": [('"A": (True, True)', '"A": [True, True]')],
    "my_labels": [(_LABELS, _LABELS + ' | dict.fromkeys(["05", "27", "31", "33", "46", "53", "37"], "gave up")')],
    "made_up_orders": [(r'str(call.args["order"]) not in re.findall(r"\d+", seen)', r'''not re.search(rf"\b{call.args['order']}\b", seen)''')],
    "judge_case": [
        ('[("system", rules), ("user", shown)]', 'f"{rules} {case!r} {question}"'),
        (_VERDICT, 'verdict = re.fullmatch("(pass|fail)", re.findall("[a-z]+", said.lower())[-1])'),
    ],
    "judge_rates": [('rate("fail"), rate("pass")', '[rate("fail"), rate("pass")]')],
    "prompt_with_orders": [(f"{_LINE} for order in orders[-30:]", 'str({k: order[k] for k in ("id", "total", "item")}) for order in orders[::-1][:20]')],
    "rate_interval": [(_ENDS, _AGRESTI_COULL + _ENDS)],
}
# fmt: on
