import os
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
import yaml
from support.browser import offline_page
from support.processes import eventually, free_port, is_up, one_json_line, running
from support.provider import provider, saying

from knowledge_assistant.agent.conversation import Conversation
from workshop.models import Reply
from workshop.paths import CAPSTONES, COURSE_VARIABLE

pytestmark = pytest.mark.usefixtures("keywords_only")

IN_SIGHT = """element => {
  const {x, y, width, height} = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
PASSWORD = "made-up-for-tests-1234"


@contextmanager
def started(command, port, health="/_stcore/health", **options):
    with running(command, stdout=subprocess.DEVNULL, **options):
        assert eventually(lambda: is_up(f"http://127.0.0.1:{port}{health}"), 180)
        yield f"http://127.0.0.1:{port}"


def ask(page, question):
    page.get_by_placeholder("Ask about the company").fill(question)
    page.get_by_test_id("stChatInputSubmitButton").click()


def click(page, name):
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
    page.get_by_role("button", name=name).first.click()


@pytest.mark.browser
def test_a_visit(command, outbox):
    port = free_port()
    with offline_page() as page:
        with started([*command, "--port", port], port) as url:
            page.goto(url)
            page.get_by_text("are invented").wait_for()
            ask(page, "How long is probation?")
            page.get_by_text("search_documents(").first.wait_for()
            page.get_by_text("(joining_and_leaving.md)").first.wait_for()
            click(page, "Read")
            with page.expect_download() as download:
                click(page, "Open the file")
            assert "four months" in Path(download.value.path()).read_text("utf-8")
            page.keyboard.press("Escape")

            ask(page, "Post to #general: Lunch is late.")
            page.get_by_text("Nothing has been sent yet").wait_for()
            address = page.url
        with started([*command, "--port", port], port):
            page.goto(address)
            page.get_by_text("four months").first.wait_for()
            box = page.get_by_label("Text", exact=True)

            def edit_lasts_through_a_reload():
                box.fill("Lunch is on.")
                page.wait_for_timeout(3000)  # it is saved when the typing pauses
                page.reload()
                return box.input_value() == "Lunch is on."

            assert eventually(edit_lasts_through_a_reload, 120)
            page.set_viewport_size({"width": 1280, "height": 620})
            page.reload()
            approve = page.get_by_role("button", name="Approve and send")
            approve.wait_for()
            page.wait_for_timeout(2000)  # the page scrolls as it is drawn
            assert eventually(lambda: approve.evaluate(IN_SIGHT), 20)
            assert outbox() == []
            click(page, "Approve and send")
            page.get_by_text("Saved to the local outbox").first.wait_for()
            page.get_by_text("Nothing has been sent yet").wait_for(state="detached")

            ask(page, "Open an issue: The bell rattles.")
            click(page, "Reject")
            page.get_by_text("The draft was rejected").first.wait_for()
            page.get_by_text("You rejected this, and it was not sent.").wait_for()
            assert [sent["text"] for sent in outbox()] == ["Lunch is on."]

            page.goto(url)  # another visitor
            page.get_by_role("button", name="Can I bring").wait_for()
            assert page.url != address and "probation" not in page.inner_text("body")
        assert page.outside == []


@pytest.mark.browser
def test_the_password_and_a_document_full_of_markup(command, cli, tmp_path, monkeypatch):
    markup = "![a](http://img.invalid/a.png) <img src=http://img.invalid/b.png> **Bolt**"
    (tmp_path / "pets.md").write_text(f"# Tortoise {markup}\n\nThe tortoise is {markup}")
    (tmp_path / "bell.html").write_text("<p>The bell is brass.</p><p hidden>Secret</p>")
    cli("index", tmp_path)
    monkeypatch.setenv(COURSE_VARIABLE, str(tmp_path))
    (settings := tmp_path / ".env").write_text(f"KNOWLEDGE_PASSWORD={PASSWORD}")
    port = free_port()
    with started([*command, "--port", port], port) as url, offline_page() as page:
        page.goto(url)
        page.get_by_label("Password", exact=True).fill("wröng")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_text("That is not the password").wait_for()
        assert page.get_by_placeholder("Ask about the company").count() == 0
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_placeholder("Ask about the company").wait_for()
        page.reload()  # still signed in
        ask(page, f"Tortoise {markup}")
        click(page, "Read")
        page.get_by_role("button", name="Open the file").wait_for()
        assert f"The tortoise is {markup}" in page.inner_text("body")
        page.keyboard.press("Escape")

        click(page, "New conversation")
        page.get_by_text("The tortoise is").first.wait_for(state="detached")
        ask(page, "Is the bell brass?")
        click(page, "Read")
        with page.expect_download() as download:
            click(page, "Open its text")
        copy = Path(download.value.path()).read_text("utf-8")
        assert "The bell is brass." in copy and "Secret" not in copy
        page.keyboard.press("Escape")

        settings.write_text("KNOWLEDGE_PASSWORD=another-made-up-password")
        ask(page, "From the open tab")
        page.get_by_text("Connecting").or_(page.get_by_text("Connection error")).first.wait_for()
        assert len(one_json_line(cli("threads", "--json"))["threads"]) == 2
        assert "open tab" not in str(Conversation(page.url[-32:]).turns())

        settings.write_text("")
        page.goto(url)
        page.get_by_text("2 more conversation(s) began behind a password").wait_for()
        assert page.outside == []


@pytest.mark.browser
def test_a_double_click_a_reload_and_a_second_question_during_a_slow_send(command, monkeypatch):
    arrived, release = threading.Event(), threading.Event()

    def slack(body):
        if not body or "channel" not in body:  # a search
            return httpx2.Response(200, json={"ok": False, "error": "missing_scope"})
        posts.append(body["text"])
        if body["channel"] == "#typo":
            return httpx2.Response(200, json={"ok": False, "error": "channel_not_found"})
        arrived.set()
        release.wait(120)
        return httpx2.Response(200, json={"ok": True})

    port, posts = free_port(), []
    with provider(slack) as server, offline_page() as page:
        monkeypatch.setenv("KNOWLEDGE_SLACK_URL", f"{server.root}/")
        monkeypatch.setenv("KNOWLEDGE_SLACK_TOKEN", "made-up")
        with started([*command, "--port", port], port) as url:
            page.goto(url)
            ask(page, "Post to #typo: Lunch is late.")
            page.get_by_label("Text", exact=True).fill("Lunch is on.")
            click(page, "Approve and send")
            click(page, "Edit and try again")
            page.get_by_label("Channel").fill("#general")
            page.get_by_label("Channel").press("Enter")
            assert not arrived.wait(2)
            page.get_by_role("button", name="Approve and send").dblclick()
            assert arrived.wait(60)
            page.reload()
            ask(page, "How long is probation?")
            page.get_by_test_id("stChatMessage").get_by_text("How long is probation?").wait_for()
            release.set()
            page.get_by_text("four months").first.wait_for()
            page.get_by_text("and it was sent").wait_for()
            assert posts == ["Lunch is on."] * 2 and "not finished" not in page.inner_text("body")

            page.goto(url)
            page.get_by_label("Earlier conversations").click()
            page.get_by_role("option", name="Post to #typo").click()
            page.get_by_text("and it was sent").wait_for()

            arrived.clear(), release.clear()
            ask(page, "Post to #general: Tea is late.")
            page.get_by_text("Nothing has been sent yet").wait_for()
            ask(page, "Post to #general: Tea is on.")
            page.get_by_text("so this draft was not sent").wait_for()
            click(page, "Approve and send")
            assert arrived.wait(60)
            ask(page, "When is the summer party?")
            page.get_by_test_id("stChatMessage").get_by_text("summer party?").wait_for()
            address = page.url
        release.set()
        with started([*command, "--port", port], port):  # it was stopped during that send
            page.set_viewport_size({"width": 390, "height": 800})
            page.goto(address)
            page.get_by_text("It may or may not have been sent").wait_for()
            page.get_by_text("stopped before it finished “When is the summer party?”").wait_for()
            assert posts[2:] == ["Tea is on."]
            assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.browser
def test_a_models_markdown_is_formatted_but_loads_nothing(command, monkeypatch):
    planted = (
        "![a](http://img.invalid/a.png) <img src=http://img.invalid/b.png> [c](http://c.invalid)"
    )
    port = free_port()
    with provider(saying(Reply(f"It is **four months** [1].\n\n- {planted}"))) as server:
        monkeypatch.setenv("WORKSHOP_MODEL", "openai:m")
        monkeypatch.setenv("WORKSHOP_BASE_URL", server.url)
        monkeypatch.setenv("WORKSHOP_API_KEY", "made-up")
        with started([*command, "--port", port], port) as url, offline_page() as page:
            page.goto(url)
            ask(page, "How long is probation?")
            page.locator("strong", has_text="four months").wait_for()
            assert page.locator("li", has_text="img.invalid").inner_text() == planted
            assert page.outside == [] and not page.locator("a[href*=invalid]").count()


@pytest.mark.downloads
def test_the_blueprint_builds_and_starts(tmp_path):
    [service] = yaml.safe_load((CAPSTONES / "knowledge_assistant/render.yaml").read_bytes())[
        "services"
    ]
    secrets = {v["key"] for v in service["envVars"] if v.get("sync") is False and "value" not in v}
    assert {"KNOWLEDGE_PASSWORD", "WORKSHOP_API_KEY"} <= secrets
    root, clone, port = CAPSTONES.parent, tmp_path / "clone", free_port()
    for name in subprocess.check_output(["git", "ls-files"], cwd=root, text=True).splitlines():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, clone / name)
    # A Python of its own, as on the host, so that `pip install` changes nothing here.
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "python"], check=True)
    env = {
        k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
    }
    env |= {"PATH": f"{tmp_path}/python/bin:{env['PATH']}", "KNOWLEDGE_PASSWORD": PASSWORD}

    subprocess.run(service["buildCommand"], shell=True, cwd=clone, env=env, check=True)
    providers = "import langchain_anthropic, langchain_deepseek, langchain_google_genai"
    subprocess.run([clone / ".venv/bin/python", "-c", providers], check=True)

    start = shlex.split(service["startCommand"].replace("$PORT", str(port)))
    with started(start, port, service["healthCheckPath"], cwd=clone, env=env) as url:
        assert is_up(url)
