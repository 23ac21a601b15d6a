import json
import sqlite3
import subprocess
from contextlib import closing

import httpx
import pytest
from support.browser import offline_page
from support.long_run import long_run
from support.processes import WORKSHOP, running, workshop

from workshop import home, load_run, scripted, trace
from workshop.views.display import run_view

pytestmark = pytest.mark.browser


def step_to(page, title):
    while page.locator("article").last.locator("h2").all_inner_texts() != [title]:
        assert page.get_by_label("Next step").is_enabled(), title
        page.keyboard.press("ArrowRight")


def change(page, label, text):
    card = page.locator("article").last.locator(".card", has=page.get_by_text(label, exact=True))
    card.get_by_role("button", name="What if…").click()
    page.get_by_label("The new text").fill(text)
    page.get_by_role("button", name="Run from here").click()
    page.get_by_text("first difference").first.wait_for()


def test_step_through_the_demo_then_edit_a_description_and_a_result(course, tmp_path):
    assert workshop("demo", "--save", saved := tmp_path / "run.json").returncode == 0
    command = [*WORKSHOP, "view", saved, "--json"]
    with running(command, stdout=subprocess.PIPE) as viewer, offline_page() as page:
        url = json.loads(viewer.stdout.readline())["page"]
        page.goto(url)
        for title in ["initialize", "result of tools/list", "the card"]:
            step_to(page, title)
        assert page.locator("svg .lit text").all_text_contents() == [
            "A2A",
            "orchestrator",
            "math_agent",
        ]
        step_to(page, "model asks for ask_text_agent, ask_math_agent")
        link = page.url
        change(page, "ask_text_agent", "Tells the weather.")
        before, after = page.locator("article").all()
        assert "calls ask_math_agent" in before.inner_text()
        assert "none of my tools fits it" in after.inner_text()
        assert page.locator("li.differs").get_attribute("aria-current")

        page.goto(link.replace("#", "#run=1&"))
        assert page.locator("main h2").all_inner_texts() == [
            "model asks for ask_text_agent, ask_math_agent"
        ]
        step_to(page, "multiply returns")
        change(page, "result", "61")
        step_to(page, "the answer")
        assert "2. hparggnal and 61" in page.locator("article").last.inner_text()
        assert page.outside == []
        root = url.rsplit("/", 2)[0]
        assert httpx.post(f"{root}/what-if", trust_env=False).status_code == 404
        assert httpx.post(f"{url}what-if", content="{", trust_env=False).status_code == 400
    with closing(sqlite3.connect(home() / "notes.db")) as db:
        notes = [text for (text,) in db.execute("SELECT text FROM notes")]
    assert notes == ["hparggnal and 60", "hparggnal and 61"]


def test_a_thousand_steps_play_pause_and_fit_a_phone(tmp_path):
    long_run(500).save(tmp_path / "long.html")
    with offline_page(viewport={"width": 390, "height": 800}) as page:
        page.clock.install()
        page.goto(f"{(tmp_path / 'long.html').as_uri()}#step=995")
        assert page.locator("main mark").count() == 2  # the last call and its result are new
        assert page.locator("main .card").count() < 15
        page.get_by_text("earlier messages").click()
        page.get_by_text("Page 3 says").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
        page.get_by_role("button", name="Play").click()
        page.clock.run_for(4000)
        page.get_by_role("button", name="Pause").click()
        page.clock.run_for(4000)
        assert page.locator("output").inner_text() == "Step 997 of 1000"
        background = "getComputedStyle(document.body).backgroundColor"
        light = page.evaluate(background)
        page.get_by_label("Switch between light and dark").click()
        assert page.evaluate(background) != light


def test_markup_stays_text_in_a_notebooks_frame():
    markup = '</script><!--<script>"><img src=x onerror=alert(1)>&amp;'
    with trace(markup) as run:
        scripted([markup]).invoke([("system", markup), ("user", markup)])
    run.about[markup] = markup
    with offline_page() as page:
        page.set_content(run_view(run, "steps").rich["text/html"])
        view = page.frame_locator("iframe")
        view.locator("main h2").wait_for()
        assert view.locator("main pre").all_inner_texts() == [markup] * 3
        assert page.locator("img").count() == view.locator("img").count() == 0


def test_a_desk_turn_opens_from_its_page_and_can_be_saved(course, tmp_path):
    with (
        running([*WORKSHOP, "desk", "--json"], stdout=subprocess.PIPE) as desk,
        offline_page() as page,
    ):
        page.goto(json.loads(desk.stdout.readline())["page"])
        page.get_by_label("Message", exact=True).fill("Track order 1005.")
        page.keyboard.press("Enter")
        page.locator(".receipt").first.wait_for()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Step through").click()
        steps = opened.value
        steps.locator("main h2").wait_for()
        step_to(steps, "SendMessage")
        with steps.expect_download() as download:
            steps.get_by_role("link", name="Save").click()
        assert load_run(download.value.path()).root.input == "Track order 1005."
