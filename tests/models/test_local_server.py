"""The shared model server: the real llama.cpp, on a tiny model."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest
from support.processes import all_end, running

from workshop import WorkshopError, chat_model
from workshop.models.local import files, prefixes, shared_server
from workshop.settings import read_settings

pytestmark = pytest.mark.extras
pytest.importorskip("xllamacpp")
pytest.importorskip("gguf")

KEEP = prefixes.keep
USER = """
import sys
from workshop import chat_model
model = chat_model()
for _ in sys.stdin:
    print(model.invoke("Hello").text.strip(), flush=True)
"""


@pytest.fixture
def model_file(course):
    from support.tiny_model import write_tiny_model

    write_tiny_model(path := course / "my model.gguf")
    settings = "WORKSHOP_MODEL=local:my model.gguf\nWORKSHOP_CACHE=cache\nWORKSHOP_LOCAL_THREADS=1"
    (course / ".env").write_text(settings)
    return path


def server_process(course):
    [address] = course.glob("cache/server-*/address.json")
    return psutil.Process(json.loads(address.read_text())["pid"])


@pytest.mark.slow
def test_one_server_is_shared_and_restarted_and_ends_with_its_last_user(course, model_file):
    def ask(user):
        print(file=user.stdin, flush=True)
        return user.stdout.readline().strip()

    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", USER]
    with running(command, **options) as first, running(command, **options) as second:
        assert (ask(first), ask(second)) == ("la", "la")
        children = [c for user in (first, second) for c in psutil.Process(user.pid).children()]
        assert children == [server := server_process(course)]
        starter, other = (first, second) if server.ppid() == first.pid else (second, first)
        starter.kill()
        assert (ask(other), server_process(course)) == ("la", server)
        server.kill()
        assert all_end([server]) and ask(other) == "la"
        server = server_process(course)
        other.kill()
        assert all_end([server])


def test_the_server_wants_its_key_and_shows_the_model_its_earlier_calls(model_file):
    server = shared_server.prepare(read_settings())
    call = {"id": "a", "type": "function", "function": {"name": "add", "arguments": '{"x": 1}'}}
    body = {
        "messages": [
            {"role": "user", "content": "Go."},
            {"role": "assistant", "content": "\n", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "a", "content": "2"},
        ],
        "tools": [{"type": "function", "function": {"name": "add", "parameters": {}}}],
    }
    url, key = f"{server.url}/apply-template", {"Authorization": f"Bearer {server.key}"}
    assert httpx.post(url, json=body).status_code == 401
    prompt = httpx.post(url, json=body, headers=key).json()["prompt"]
    psutil.Process(server.pid).kill()
    assert '</think>\n<tool_call>\n{"name": "add", "arguments": {"x": 1}}\n</tool_call>' in prompt
    assert "add returned: 2" in prompt


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda path: path.unlink(), "There is no model file"),
        (lambda path: path.write_text("<html>"), "not a GGUF file"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged or incomplete"),
    ],
)
def test_a_broken_file_gets_one_line(model_file, damage, said):
    damage(model_file)
    with pytest.raises(WorkshopError, match=said) as caught:
        chat_model()
    assert "\n" not in str(caught.value)


STUCK_ENGINE = """
import time, xllamacpp
real = xllamacpp.Server
def stuck(params):
    try:
        real(params)
    finally:
        time.sleep(600)
xllamacpp.Server = stuck
"""


def test_an_engine_that_gives_up_on_a_file_and_never_ends_is_not_waited_for(
    model_file, monkeypatch
):
    start = subprocess.Popen

    def start_stuck(command, **options):
        if "workshop.models.local.server" in command:
            run = (
                f"{STUCK_ENGINE}import runpy; runpy.run_module({command[3]!r}, run_name='__main__')"
            )
            command = [sys.executable, "-c", run, *command[4:]]
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", start_stuck)
    model_file.write_bytes(model_file.read_bytes()[:-5000])
    with pytest.raises(WorkshopError, match="damaged or incomplete"):
        chat_model()


def test_too_little_memory_is_said_but_a_mac_can_make_room(model_file, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5e8, total=8e9))
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="linux"))
    with pytest.raises(WorkshopError, match="of memory, and 0.5 GB is free"):
        chat_model()
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    files.require_memory(read_settings(), 1_900_000_000)


ILLEGAL = "import os; os._exit(-1073741795) if os.name == 'nt' else os.kill(os.getpid(), 4)"


@pytest.mark.parametrize("setting", ["local", "local:my model.gguf"])
@pytest.mark.parametrize(
    ("engine", "said"),
    [
        ("raise ImportError('DLL load failed while importing xllamacpp')", "Visual C"),
        ("raise ImportError('dlopen(xllamacpp.abi3.so, 0x0002): Symbol not found')", "macOS 13"),
        (ILLEGAL, "AVX2"),
    ],
    ids=["windows", "mac", "processor"],
)
def test_an_engine_that_does_not_load_is_named_before_any_download(
    model_file, tmp_path, monkeypatch, setting, engine, said
):
    (tmp_path / "xllamacpp.py").write_text(engine)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("WORKSHOP_MODEL", setting)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(WorkshopError, match=f"engine does not load.*{said}"):
        chat_model()


def stop_server(course):
    (server := server_process(course)).kill()
    assert all_end([server])


def test_a_setting_gives_a_larger_context(course, model_file, monkeypatch):
    monkeypatch.setenv("WORKSHOP_LOCAL_CONTEXT", "1024")
    with pytest.raises(WorkshopError, match="context holds.*includeTools.*WORKSHOP_LOCAL_CONTEXT"):
        chat_model().invoke("x" * 2000)
    stop_server(course)
    monkeypatch.setenv("WORKSHOP_LOCAL_CONTEXT", "4,096")
    assert chat_model().invoke("x" * 2000).text.strip() == "la"
    stop_server(course)


def test_prefixes_outlast_the_server_unless_damaged_stale_or_too_many(
    course, model_file, monkeypatch
):
    def remembered(*letters):
        """For each system prompt, whether a new server has it ready."""
        replies = [chat_model().invoke([("system", a * 900), ("user", "Hi")]) for a in letters]
        stop_server(course)
        return [
            reply.usage_metadata["input_token_details"]["cache_read"] > 900 for reply in replies
        ]

    def saved():
        files = course.glob("cache/server-*/prefixes/*")
        return sorted((path for path in files if path.stat().st_size), key=os.path.getmtime)

    remembered("a", "b")
    first, second = saved()
    monkeypatch.setattr(prefixes, "keep", lambda *_: None)
    assert remembered("b", "a", "c") == [True, True, False]
    first.write_bytes(first.read_bytes()[:-4] + b"junk")
    assert (remembered("a", "b"), saved()) == ([False, True], [second])
    model_file.touch()
    assert (remembered("b"), saved()) == ([False], [])

    monkeypatch.setattr(prefixes, "keep", KEEP)
    remembered("a")
    monkeypatch.setattr(prefixes, "MAX_BYTES", 2.5 * saved()[0].stat().st_size)
    remembered("b", "c", "d")
    assert len(saved()) == 2
