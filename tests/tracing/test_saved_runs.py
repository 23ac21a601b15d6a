import json
import random

import jwt
import pytest
from support.long_run import long_run
from support.provider import KEY, provider, use

from support_desk.step_view.packing import Packer, unpack
from support_desk.step_view.redaction import MAX_TEXT
from workshop import WorkshopError, chat_model, load_run, scripted, trace
from workshop.tracing import load_runs, save_runs
from workshop.views.display import run_view


def test_any_json_is_unpacked_as_it_was():
    chance = random.Random(1)

    def value(depth):
        kind = chance.randrange(3 if depth else 1)
        if kind == 0:
            return chance.choice([0, 1, 1.0, True, False, None, "", "1", "é\ud800", -2.5])
        items = [value(depth - 1) for _ in range(chance.choice([0, 1, 2, 12]))]
        return items if kind == 1 else {str(key): item for key, item in enumerate(items)}

    packer, values = Packer(lambda text, key: text), [value(3) for _ in range(200)]
    indexes = [packer.add(each) for each in values]
    unpacked = unpack(json.loads(json.dumps(packer.table)))
    assert json.dumps([unpacked[index] for index in indexes]) == json.dumps(values)


@pytest.mark.parametrize("system", [lambda turn: "Read.", lambda turn: f"It is minute {turn}."])
def test_a_file_grows_with_its_new_text_and_not_with_its_history(tmp_path, system):
    sizes = []
    for turns in (50, 200):
        (run := long_run(turns, system)).save(tmp_path / "run.json")
        sizes.append((tmp_path / "run.json").stat().st_size)
    assert sizes[1] < 4.3 * sizes[0]
    assert load_run(tmp_path / "run.json").steps[-2].details == run.steps[-2].details


@pytest.mark.parametrize("name", ["run.json", "run.html"])
def test_no_key_or_token_is_saved_or_shown(course, tmp_path, name):
    signed = jwt.encode({"sub": "ada"}, "k" * 32)
    secrets = {
        "{}": "plain-words-as-a-key",
        "then {}.": KEY,
        "({})": signed,
        "Authorization: Bearer {}": "0123456789abcdef0123",
        "postgresql://desk:{}@db/desk": "hunter2hunter2",
        '{{"api_key": "{}"}}': "in a field",
        "https://x.example/?key={}&a=1": "in-a-query",
    }
    with provider() as server, trace() as run:
        use(course, server.url, more="OTHER_SERVICE_TOKEN=plain-words-as-a-key")
        chat_model().invoke(" ".join(form.format(secret) for form, secret in secrets.items()))
    run.root.details["wire"] = [
        {"at": 0, "protocol": "MCP", "peer": "p", "sent": True, "message": {"password": "nested"}}
    ]
    run.steps[1].details["odds"] = [[letter, [[letter, 1]]] for letter in KEY]
    run.save(tmp_path / name)
    saved = (tmp_path / name).read_text("utf-8")
    for text in (saved, run_view(run, "steps").rich["text/html"]):
        assert [secret for secret in [*secrets.values(), "nested"] if secret in text] == []
        assert "x.example" in text
    assert '"odds":' not in saved


def test_a_long_text_is_whole_up_to_the_limit_and_then_cut_with_a_mark(tmp_path):
    with trace() as run:
        scripted(["b" * MAX_TEXT]).invoke("a" * (MAX_TEXT + 1))
    run.save(tmp_path / "run.json")
    call = load_run(tmp_path / "run.json").steps[1]
    assert call.output == call.details["reply"]["text"] == "b" * MAX_TEXT
    sent = call.details["prompt"]["messages"][0]["content"]
    assert len(sent) == MAX_TEXT and sent.endswith("a… [cut here, of 100,001 characters]")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_named_runs_share_a_file_which_an_editor_may_save_again(tmp_path, encoding):
    path, first = tmp_path / "runs.json", long_run(1)
    first.about["Verdict"] = "café"
    save_runs(path, {"one": first, "two": long_run(2)})
    text = json.dumps(json.loads(path.read_bytes()), indent=2, ensure_ascii=False)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert [len(run.steps) for run in load_runs(path)] == [3, 5]
    assert load_run(path, "one").about == {"Verdict": "café"}
    with pytest.raises(WorkshopError, match="only 'one', 'two'"):
        load_run(path, "three")


DOUBLING = ["x" * 100, *([n, n] for n in range(60))]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda saved: json.dumps(saved)[:-40], "is damaged"),
        (lambda saved: "", "is damaged"),
        (lambda saved: "[" * 100_000, "is damaged"),
        (lambda saved: json.dumps({"format": 1, "text": "a recording"}), "is damaged"),
        (lambda saved: json.dumps(saved | {"runs": []}), "is damaged"),
        (lambda saved: json.dumps(saved | {"values": saved["values"][:5]}), "is damaged"),
        (lambda saved: json.dumps(saved | {"values": DOUBLING}), "is damaged"),
        (lambda saved: json.dumps(saved).replace('"parent": 0', '"parent": 2'), "is damaged"),
        (lambda saved: json.dumps(saved | {"format": 2}), "newer version"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, damage, said):
    long_run(2).save(path := tmp_path / "run.json")
    path.write_text(damage(json.loads(path.read_bytes())))
    with pytest.raises(WorkshopError, match=f"^run.json .*{said}.*\\.$"):
        load_run(path)


def test_a_label_added_to_a_loaded_run_is_on_that_run_alone(tmp_path):
    runs = [long_run(1), long_run(1)]
    for run in runs:
        run.about["Model"] = "m"
    save_runs(tmp_path / "runs.json", runs)
    first, second = load_runs(tmp_path / "runs.json")
    first.about["Verdict"] = "wrong"
    assert second.about == {"Model": "m"}
