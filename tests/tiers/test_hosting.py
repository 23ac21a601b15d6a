"""docs/hosting.md for real: JupyterHub, a LiteLLM gateway, a bare kernel and Binder's script."""

import json
import os
import pwd
import runpy
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from support.browser import offline_page
from support.classroom import http
from support.network import private_network
from support.processes import eventually, free_port, is_up, one_json_line, running, workshop
from support.provider import KEY, provider

from workshop import WorkshopError, chat_model
from workshop.classroom.hosted import setup_cell
from workshop.exercises.catalogue import lessons
from workshop.exercises.verdict import verdicts_in
from workshop.paths import SOLUTIONS

pytestmark = pytest.mark.hosting

ROOT = SOLUTIONS.parent
ACCOUNTS = ROOT / "deploy/jupyterhub/accounts.py"
GUIDE = (ROOT / "docs/hosting.md").read_text("utf-8")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_in_the_guide(package):
    assert package in GUIDE
    return package


def environment(folder, *packages, python=sys.executable):
    run("uv", "venv", "--seed", "--python", python, folder)
    if packages:
        run("uv", "pip", "install", "--python", folder, *packages, cwd=ROOT)
    return folder / "bin"


def without_our_settings():
    return {k: v for k, v in os.environ.items() if not k.startswith(("WORKSHOP_", "VIRTUAL_ENV"))}


def test_the_core_lessons_in_a_kernel_that_has_only_ipykernel(tmp_path):
    assert setup_cell("git+URL_OF_THIS_REPOSITORY", "05") in GUIDE
    python = environment(tmp_path / "bare", "ipykernel") / "python"
    (spec := tmp_path / "kernels/bare").mkdir(parents=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (spec / "kernel.json").write_text(json.dumps({"argv": argv, "language": "python"}))
    run("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    assert workshop("init", tmp_path / "shared", "--hosted", wheel).returncode == 0
    (content := tmp_path / "content").mkdir()

    for lesson in (lesson for lesson in lessons() if lesson.stem.startswith("core")):
        shared = tmp_path / "shared/modules" / lesson.parent.name / f"{lesson.stem}.ipynb"
        notebook = nbformat.read(shared, 4)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(notebook.cells[0].source))  # run twice
        kernels = KernelSpecManager(kernel_dirs=[str(spec.parent)])
        NotebookClient(
            notebook,
            km=AsyncKernelManager(kernel_name="bare", kernel_spec_manager=kernels),
            resources={"metadata": {"path": str(content)}},
        ).execute(env={**without_our_settings(), "PATH": os.defpath}, cleanup_kc=True)
        assert [verdict.status for verdict in verdicts_in(notebook)] == ["todo"] * 3
    assert [path.name for path in content.iterdir()] == ["agent-workshop"]


def test_binders_script(tmp_path):
    programs = environment(tmp_path / "binder")
    env = {**without_our_settings(), "PATH": f"{programs}:{os.defpath}"}
    run(ROOT / ".binder/postBuild", cwd=ROOT, env=env)
    env["WORKSHOP_COURSE"] = str(tmp_path)
    assert json.loads(run(programs / "workshop", "demo", "--json", env=env))["calls"]


def test_a_gateway_hides_the_key_and_its_budget_runs_out(course, tmp_path):
    programs = environment(tmp_path / "gateway", as_in_the_guide("litellm[proxy]==1.108.22"))
    folder = shutil.copytree(ROOT / "deploy/gateway", tmp_path / "config")
    url = f"http://127.0.0.1:{(port := free_port())}"
    settings = f"WORKSHOP_MODEL=openai:class\nWORKSHOP_BASE_URL={url}/v1\nWORKSHOP_API_KEY="
    command = [programs / "dotenv", "run", programs / "litellm", "--config", "litellm.yaml"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    variables = f"PROVIDER_MODEL=openai/unpriced\nPROVIDER_KEY={KEY}\nCLASS_KEY=sk-class\n"
    variables += f"GATEWAY_ADMIN_KEY=sk-{secrets.token_hex(16)}\n"
    with provider() as upstream:
        env = {
            **os.environ,
            "OPENAI_BASE_URL": upstream.url,
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        }

        @contextmanager
        def gateway(more):
            (folder / ".env").write_text(f"{variables}PROVIDER_PRICES=2000,2000\n{more}")
            with running(command, env=env, cwd=folder):
                assert eventually(lambda: is_up(f"{url}/health/liveliness"), 300)
                yield

        (folder / ".env").write_text(variables)
        unpriced = subprocess.run(command, env=env, cwd=folder, capture_output=True, timeout=300)
        assert unpriced.returncode and b"Set PROVIDER_PRICES" in unpriced.stderr

        with gateway(""):
            (course / ".env").write_text(f"{settings}sk-a-guess")
            with pytest.raises(WorkshopError, match="refused the key"):
                chat_model().invoke("Hello")
            as_learner = {"Authorization": "Bearer sk-class"}
            assert http.get(f"{url}/model/info", headers=as_learner).status_code == 403

            (course / ".env").write_text(f"{settings}sk-class")
            assert one_json_line(workshop("demo", "--json"))["answer"].endswith("and 60")
            with pytest.raises(WorkshopError, match="has no credit left"):
                for _ in range(50):
                    list(chat_model().stream("word " * 1000, extra_body={"no-log": True}))
        with gateway(""), pytest.raises(WorkshopError, match="has no credit left"):
            chat_model().invoke("Hello")
        with gateway("CLASS_BUDGET=100"):
            assert chat_model().invoke("Hello").text
        assert {request.headers["authorization"] for request in upstream.seen} == {f"Bearer {KEY}"}


def test_any_name_gets_an_account_of_its_own():
    account_name = runpy.run_path(ACCOUNTS)["account_name"]
    typed = [
        "ada",
        "ada.byron",
        "20260417",
        "zoë",
        "zoé",
        "Ada Byron",
        "李",
        "a@b.example",
        "x" * 99,
    ]
    names = list(map(account_name, typed))
    assert names[:3] == ["learner-ada", "learner-ada.byron", "learner-20260417"]
    assert len(set(names)) == len(typed) and list(map(account_name, names)) == names
    assert all(name.isascii() and len(name) <= 32 for name in names)
    assert (account_name(" ZOE\u0308"), account_name("\u200b")) == (names[3], "")


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_a_learner_reaches_their_own_servers_and_the_hub_but_no_other_learners(host, monkeypatch):
    if os.geteuid():
        pytest.skip("A firewall needs root.")
    ids = {"learner-ada": 61001, "learner-bob": 61002, "teacher": 61003, "root": 0}
    accounts = [SimpleNamespace(pw_name=name, pw_uid=id) for name, id in ids.items()]
    monkeypatch.setattr("pwd.getpwall", lambda: accounts)
    python = ["/usr/bin/python3", "-I", "-c"]
    serve = f"""import socket, time
server = socket.create_server(({host!r}, 0), family=socket.getaddrinfo({host!r}, 0)[0][0])
print(server.getsockname()[1], flush=True), time.sleep(300)"""

    def reaches(caller, port):
        call = f"import socket; socket.create_connection(({host!r}, {port}), timeout=2)"
        done = subprocess.run([*python, call], user=ids[caller], cwd="/", capture_output=True)
        return done.returncode == 0

    with private_network(), ExitStack() as servers:
        ports = {}
        for name, id in ids.items():
            server = running([*python, serve], user=id, cwd="/", stdout=subprocess.PIPE)
            ports[name] = int(servers.enter_context(server).stdout.readline())
        assert reaches("learner-ada", ports["learner-bob"])
        runpy.run_path(ACCOUNTS)["keep_learners_apart"]()
        refused = [(a, b) for a in ids for b in ids if not reaches(a, ports[b])]
    assert refused == [("learner-ada", "learner-bob"), ("learner-bob", "learner-ada")]


@pytest.fixture
def hub():
    """The guide's hub, giving its address, the class's password, two unused names and its folder."""
    if os.geteuid():
        pytest.skip("The hub makes Linux accounts, so it must run as root.")
    names = [f"{name}{secrets.token_hex(3)}" for name in ("ada.", "7")]
    with tempfile.TemporaryDirectory() as scratch:  # unlike tmp_path, other accounts may enter it
        (folder := Path(scratch)).chmod(0o755)
        packages = [
            "--compile-bytecode",
            "-c",
            "constraints.txt",
            ".",
            as_in_the_guide("jupyterhub==6.1.1"),
            as_in_the_guide("jupyterhub-firstuseauthenticator==1.1.1"),
        ]
        programs = environment(folder / "hub", *packages, python="/usr/bin/python3")
        run("npm", "install", "--prefix", folder, as_in_the_guide("configurable-http-proxy@5.3.0"))
        url = f"http://127.0.0.1:{free_port()}"
        env = {"PATH": f"{folder}/node_modules/.bin:{os.environ['PATH']}:/usr/sbin"}
        env |= {"HUB_URL": url, "CLASS_PASSWORD": secrets.token_hex(8), "LANG": "C.UTF-8"}
        command = [programs / "jupyterhub", "-f", ROOT / "deploy/jupyterhub/jupyterhub_config.py"]
        command += [f"--JupyterHub.hub_port={free_port()}"]
        command += [f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}"]
        try:
            with private_network(), running(command, cwd=folder, env=env):
                assert eventually(lambda: is_up(f"{url}/hub/login"), 180)
                yield url, env["CLASS_PASSWORD"], names, folder
        finally:
            for name in names:
                subprocess.run(["/usr/sbin/userdel", "--force", "--remove", f"learner-{name}"])


def sign_in(page, url, name, password, first_time=""):
    """Gives the form's error, or nothing if the hub let them in."""
    page.goto(f"{url}/hub/login")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password:", exact=True).fill(password)
    page.get_by_label("First sign-in only").fill(first_time)
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    return page.locator(".login_error").inner_text() if "/hub/login" in page.url else ""


def test_on_the_hub_the_classs_password_only_enrols(hub):
    url, of_class, (ada, bob), folder = hub
    # Bob has an account from a hub on which the class's password was the only one.
    run("/usr/sbin/useradd", "--create-home", f"learner-{bob}")

    def reset_code(name):
        script = ROOT / "deploy/jupyterhub/reset_password.py"
        return run(folder / "hub/bin/python", script, name, cwd=folder).split()[-1]

    def is_signed_in(page):
        page.goto(f"{url}/hub/home")
        return "/hub/login" not in page.url

    with offline_page() as page:
        other = page.context.browser.new_page()
        for each in (page, other):
            each.set_default_timeout(180_000)
        assert "needs the class's password" in sign_in(page, url, ada, "Ada's own", "a guess")
        assert "not the class's" in sign_in(page, url, ada, of_class, of_class)
        assert "A name needs" in sign_in(page, url, "...", "Ada's own", of_class)
        assert sign_in(page, url, ada, "Ada's own", of_class) == ""
        page.get_by_role("link", name="The orchestrator", exact=True).wait_for()
        for name in (ada, ada.upper(), f"learner-{ada}"):
            assert "Invalid" in sign_in(other, url, name, of_class, of_class)
        assert "Invalid" in sign_in(other, url, ada, "long " * 20)
        assert "ask for a reset code" in sign_in(other, url, bob, "not Bob's", of_class)

        code = reset_code(ada)
        assert "ask for a reset code" in sign_in(other, url, ada, "not Ada's", of_class)
        assert sign_in(other, url, ada, "Ada's second", code) == ""
        other.get_by_role("link", name="The orchestrator", exact=True).wait_for()
        assert (is_signed_in(other), is_signed_in(page)) == (True, False)
        assert "Invalid" in sign_in(page, url, ada, "Ada's own", code)
        assert sign_in(page, url, ada, "Ada's second") == ""

        other.goto(f"{url}/hub/logout")
        assert sign_in(other, url, bob, "Bob's own", reset_code(bob)) == ""
        other.get_by_role("link", name="The orchestrator", exact=True).wait_for()


def test_two_learners_on_a_hub_run_the_whole_system_at_once(hub):
    url, password, names, _ = hub
    with offline_page() as first:
        pages = [first, first.context.browser.new_page(viewport=first.viewport_size)]
        for page, name in zip(pages, names, strict=True):
            page.set_default_timeout(180_000)
            sign_in(page, url, name, f"{name}'s own", password)
        for page in pages:
            page.get_by_role("link", name="The orchestrator", exact=True).click()
            page.get_by_role("heading", name="07 · The orchestrator").wait_for()
            # The status bar may still be about the welcome page's kernel.
            page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()
        for page in pages:
            page.locator(".lm-MenuBar").get_by_text("Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        for page, name in zip(pages, names, strict=True):
            home = Path(f"~learner-{name}").expanduser()

            def saved_verdicts(page=page, home=home):
                page.keyboard.press("Control+s")
                page.wait_for_timeout(2000)
                saved = home / "course/modules/07_orchestrator/core_orchestrator.ipynb"
                notebook = nbformat.read(saved, 4)
                code = [cell for cell in notebook.cells if cell.cell_type == "code"]
                assert "error" not in {out.output_type for cell in code for out in cell.outputs}
                return code[-1].execution_count and len(verdicts_in(notebook))

            assert eventually(saved_verdicts, 240) == 3
            assert (home / "course/.workshop/notes.db").owner() == f"learner-{name}"
            assert home.stat().st_mode & 0o077 == 0
            assert not page.get_by_text("Jupyter news").count()
        for name in names:
            assert f"skuid {pwd.getpwnam(f'learner-{name}').pw_uid} " in run(
                "nft", "-n", "list", "ruleset"
            )
        assert first.request.get(f"{url}/user/learner-{names[1]}/api/contents").status == 403
