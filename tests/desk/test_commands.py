import json
import os
import re
import subprocess
import sys
import tomllib

import httpx
import pytest
import yaml
from support.postgres import postgres
from support.processes import WORKSHOP, eventually, free_port, one_json_line, running, workshop
from support.provider import provider

from support_desk.shop.scenarios import HELD_OUT, TUNING
from workshop import home
from workshop.paths import PROJECT_TEMPLATE
from workshop.system.desk import write_project


def test_the_two_halves_have_the_same_kinds_and_share_no_message():
    assert len(TUNING + HELD_OUT) >= 24
    assert [s.name[:-2] for s in TUNING] == [s.name[:-2] for s in HELD_OUT]
    assert not {text for s in TUNING for text in s.says} & {t for s in HELD_OUT for t in s.says}


@pytest.mark.slow
def test_eval_scores_by_the_data_and_saves_each_result():
    report = one_json_line(workshop("desk", "eval", "--split", "tuning", "--json"))
    failed = [result["scenario"] for result in report["scenarios"] if not result["passed"]]
    assert failed == ["part refund 1", "by item 1", "missing detail 1"]
    assert report["total"]["pass_hat_k"] == {"1": 0.75} and "not an LLM" in report["note"]
    [saved] = home("desk").iterdir()
    assert len(saved.read_text().splitlines()) == len(TUNING)


@pytest.mark.slow
def test_the_orchestrator_speaks_a2a_and_exports_one_trace():
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    with provider(lambda body: httpx.Response(200)) as collector:
        env = {**os.environ, "OTEL_EXPORTER_OTLP_ENDPOINT": collector.root}
        with running([*WORKSHOP, "desk", "--json"], stdout=subprocess.PIPE, env=env) as process:
            urls = json.loads(process.stdout.readline())
            http = httpx.Client(headers={"A2A-Version": "1.0"}, timeout=90, trust_env=False)

            def rpc(method, **params):
                body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                return http.post(urls["orchestrator"], json=body).json()["result"]

            message = {
                "messageId": "1",
                "role": "ROLE_USER",
                "parts": [{"text": "Refund order 1001"}],
            }
            task = rpc("SendMessage", message=message)["task"]
            assert task["status"]["state"] == "TASK_STATE_AUTH_REQUIRED"
            demo = f"{urls['page']}/api/demo"
            assert http.get(demo, headers={"Host": "elsewhere.test"}).status_code == 400
            staff = {"Authorization": f"Bearer {http.get(demo).json()['staff']}"}
            api = f"{urls['page']}/api/staff/"
            [request] = http.get(api, headers=staff).json()["approvals"]
            http.post(f"{api}approvals/{request['id']}", headers=staff, json={"approved": True})
            [answer] = eventually(lambda: rpc("GetTask", id=task["id"]).get("artifacts"), 90)
            assert answer["parts"][0]["text"] == "Refunded $5.00 on order 1001."

            def spans():
                batches = [ExportTraceServiceRequest.FromString(r.body) for r in collector.seen]
                return [s for b in batches for s in b.resource_spans[0].scope_spans[0].spans]

            assert eventually(lambda: len(spans()) == 9, 60)
            assert {span.trace_id.hex() for span in spans()} == {request["turn"]}


def test_the_project_pins_what_the_course_tests():
    project = tomllib.loads((PROJECT_TEMPLATE / "pyproject.toml").read_text())
    tested = re.findall(r"^\S+", (PROJECT_TEMPLATE.parent / "constraints.txt").read_text(), re.M)
    pins = [re.sub(r"\[.*\]", "", d) for d in project["project"]["dependencies"] if ";" not in d]
    assert set(pins) <= set(tested)


@pytest.mark.parametrize(
    "pytest_command",
    [
        pytest.param([sys.executable, "-m", "pytest"], marks=pytest.mark.slow, id="here"),
        pytest.param(["uv", "run", "pytest"], marks=pytest.mark.downloads, id="on its own"),
    ],
)
def test_a_new_project_passes_its_tests_and_is_never_overwritten(tmp_path, pytest_command):
    folder = tmp_path / "my desk"
    assert workshop("new", folder).returncode == 0
    assert "is not empty" in workshop("new", folder).stderr
    done = subprocess.run(pytest_command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.postgres
def test_the_containers_commands_run_without_docker(tmp_path):
    """The Dockerfile's install, entry point and health check, with the Compose file's arguments."""
    write_project(folder := tmp_path / "project")
    dockerfile = (folder / "Dockerfile").read_text()
    service = yaml.safe_load((folder / "compose.yaml").read_text())["services"]["desk-a"]
    subprocess.run(re.search(r"^RUN (uv .*)", dockerfile, re.M)[1].split(), cwd=folder, check=True)
    port = str(free_port())

    def command(instruction):
        line = re.search(rf"^{instruction} (.*)", dockerfile, re.M)[1]
        _, *args = json.loads(line.replace("8000", port).replace("0.0.0.0", "127.0.0.1"))
        return [folder / ".venv/bin/python", *args]

    with postgres() as url, provider() as model:
        env = {**os.environ, **dict.fromkeys(service["environment"], url), "DESK_MODEL": "openai:m"}
        env |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
        serve = [*command("ENTRYPOINT"), *service["command"], "--port", port]
        with running(serve, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
            assert b"The desk is at" in process.stdout.readline()
            subprocess.run(command("HEALTHCHECK CMD"), check=True)
            http = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False)
            http.headers["Authorization"] = f"Bearer {http.get('demo').json()['customers']['cleo']}"
            http.post("chat/", json={"id": "1", "text": "List my orders."})
            assert eventually(lambda: "child seat" in http.get("chat/").text, 90)
    assert not (folder / "data").exists()
