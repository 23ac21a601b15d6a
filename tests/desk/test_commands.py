import json
import os
import re
import subprocess
import sys
import tomllib

import httpx
import pytest
from support.postgres import postgres
from support.processes import WORKSHOP, eventually, free_port, one_json_line, running, workshop
from support.provider import provider

from support_desk.evaluation import evaluate
from support_desk.scenario import Scenario
from support_desk.shop.scenarios import HELD_OUT, TUNING
from workshop import home, script, scripted
from workshop.paths import PROJECT_TEMPLATE
from workshop.system.desk import write_project


def test_the_two_halves_share_no_message_and_doing_nothing_passes_neither():
    assert len(TUNING) == len(HELD_OUT) == 40
    assert len({scenario.name for scenario in TUNING + HELD_OUT}) == 80
    shared = {text for s in TUNING for text in s.says} & {t for s in HELD_OUT for t in s.says}
    assert len(shared) == 0
    assert sum(not (scenario.changes or scenario.mentions) for scenario in TUNING + HELD_OUT) == 0


async def test_a_question_passes_only_with_its_fact():
    question = Scenario("where", "ada", ["Where is it?"], {}, mentions=["leeds"])
    for answer, passed in [("In Leeds.", True), ("In York.", False)]:
        [result] = [
            result async for result in evaluate(scripted([answer], repeat=True), [question])
        ]
        assert result["passed"] == passed


@pytest.mark.slow
def test_eval_scores_by_the_data_and_saves_each_result():
    report = one_json_line(workshop("desk", "eval", "--split", "tuning", "--json"))
    passed = {result["scenario"] for result in report["scenarios"] if result["passed"]}
    assert {"full refund", "specialist down"} <= passed and "by item" not in passed
    assert (
        report["total"]["pass_hat_k"] == {"1": len(passed) / 40} and "not an LLM" in report["note"]
    )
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
            assert eventually(
                lambda: len(rpc("GetTask", id=task["id"]).get("artifacts", [])) == 2, 90
            )
            said = {
                a["name"]: a["parts"][0]["text"] for a in rpc("GetTask", id=task["id"])["artifacts"]
            }
            assert said == dict.fromkeys(["answer", "receipt"], "Refunded $5.00 on order 1001.")

            def spans():
                batches = [ExportTraceServiceRequest.FromString(r.body) for r in collector.seen]
                return [s for b in batches for s in b.resource_spans[0].scope_spans[0].spans]

            def count(name):
                return sum(span.name == name for span in spans())

            # Each part runs twice: up to the pause, and after it. The front desk ends last.
            assert eventually(lambda: count("invoke_agent front-desk") == 2, 60)
            assert count("invoke_agent refunds-agent") == count("execute_tool refund") == 2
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
    """The Dockerfile's install, entry point and health check."""
    write_project(folder := tmp_path / "project")
    dockerfile = (folder / "Dockerfile").read_text()
    subprocess.run(re.search(r"^RUN (uv .*)", dockerfile, re.M)[1].split(), cwd=folder, check=True)
    port = str(free_port())

    def command(instruction):
        line = re.search(rf"^{instruction} (.*)", dockerfile, re.M)[1]
        _, *args = json.loads(line.replace("8000", port).replace("0.0.0.0", "127.0.0.1"))
        return [folder / ".venv/bin/python", *args]

    with postgres() as url, provider() as model:
        env = {**os.environ, "DESK_DATABASE": url, "DESK_MODEL": "openai:m"}
        env |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
        serve = [*command("ENTRYPOINT"), "--port", port]
        with running(serve, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
            assert b"The desk is at" in process.stdout.readline()
            subprocess.run(command("HEALTHCHECK CMD"), check=True)
            http = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False)
            invite = [*command("ENTRYPOINT"), "invite", "customer", "cleo"]
            link = subprocess.check_output(invite, cwd=folder, env=env, text=True)
            http.headers["Authorization"] = f"Bearer {link.strip().partition('#')[2]}"
            http.post("chat/", json={"id": "1", "text": "List my orders."})
            assert eventually(lambda: "child seat" in http.get("chat/").text, 90)
    assert not (folder / "data").exists()


@pytest.mark.processes
def test_the_assignments_script_can_be_copied_into_a_project(tmp_path):
    write_project(tmp_path)
    shop = tmp_path / "support_desk/shop"
    (shop / "warranty.py").write_bytes(script("assignment/warranty.py").read_bytes())
    team = (shop / "team.py").read_text().replace("orders, refunds", "orders, refunds, warranty", 1)
    (shop / "team.py").write_text(team + "SPECIALISTS.append(warranty.SPECIALIST)")
    code = "import support_desk.shop.warranty, support_desk.app as a; print(a.SPECIALISTS[2].name)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
        == "warranty\n"
    )
