import json
import os
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from support.browser import offline_page
from support.processes import all_end, descendants, running

COMMAND = [sys.executable, "-c", "from local_analyst.cli import main; main()", "--json"]


@contextmanager
def app(**settings):
    # As in a course folder, the home is hidden: Gradio has rules of its own for such paths.
    home = str(Path(os.environ["WORKSHOP_HOME"]) / ".workshop")
    environment = {**os.environ, "WORKSHOP_HOME": home, **settings}
    with running(COMMAND, stdout=subprocess.PIPE, env=environment) as process:
        yield process, json.loads(process.stdout.readline())["url"]


@contextmanager
def listener():
    """Records the first line of whatever arrives, a proxy's CONNECT for HTTPS included."""
    seen = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            seen.append(self.rfile.readline())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield SimpleNamespace(root=f"http://127.0.0.1:{server.server_address[1]}", seen=seen)
        finally:
            server.shutdown()


def test_another_host_needs_a_password():
    done = subprocess.run(
        [*COMMAND, "--host", "0.0.0.0"], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1 and "ANALYST_PASSWORD" in done.stderr


@pytest.mark.slow
def test_the_password_and_the_end_of_the_servers():
    with app(ANALYST_PASSWORD="a long enough secret") as (process, url):
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            assert client.get("/config").status_code == 401
            client.post("/login", data={"username": "analyst", "password": "a long enough secret"})
            assert client.get("/config").json()["analytics_enabled"] is False
        servers = descendants(process.pid)
        assert len(servers) >= 3
        process.kill()
        assert all_end(servers)


@pytest.mark.browser
def test_a_visit(saved, close_pairs):
    from playwright.sync_api import expect

    with listener() as elsewhere, offline_page() as page:
        # Whatever the app sent out, by its proxy or as a trace, would arrive at `elsewhere`.
        outward = ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"]
        outward += ["LANGSMITH_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"]
        tracing = {"LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": "made-up"}
        tracing["GRADIO_ANALYTICS_ENABLED"] = "True"
        with app(**dict.fromkeys(outward, elsewhere.root), **tracing) as (_, url):
            chat = page.locator("#chat")

            def press(name):
                page.get_by_role("button", name=name).click()

            def charts(count):
                loaded = "[...document.querySelectorAll('#chat img')].filter(i => i.naturalWidth)"
                page.wait_for_function(f"{loaded}.length == {count}")

            def upload(button, file):
                with page.expect_file_chooser() as chooser:
                    press(button)
                chooser.value.set_files(file)

            page.goto(url)
            press("Plot the monthly revenue")  # as soon as the page allows it
            page.get_by_text("Nothing leaves this computer").wait_for()
            page.locator("#approval").get_by_text("df.groupby").wait_for()
            press("Reject")
            chat.get_by_text("You rejected this code").wait_for()
            press("Plot the monthly revenue")
            page.locator("#approval").get_by_text("df.groupby").wait_for()
            page.reload()
            page.get_by_role("button", name="Run this code").dblclick()
            chat.get_by_text("Working…").wait_for()
            page.reload()
            chat.get_by_text("Plot the monthly").first.wait_for()
            page.get_by_role("button", name="Which pairs").dblclick()
            chat.get_by_role("cell", name=close_pairs[0][0]).wait_for()
            assert chat.get_by_text("Revenue peaked for Harbour").count() == 1
            assert chat.locator(".words", has_text="Which pairs").count() == 1
            charts(1)

            markup = f"![x]({elsewhere.root}/a.png) <img src={elsewhere.root}/b.png> **bold**"
            upload("Upload a table", saved(f'"{markup}";n\nx;1,5\ny;2,5\n', name="mine.csv"))
            chat.get_by_role("cell", name=markup).wait_for()
            charts(2)
            upload("Upload a table", saved("day,n\n01/02/2025,1\n03/04/2025,2\n"))
            chat.get_by_text("date order is ambiguous").wait_for()
            press("How the table is read")
            page.get_by_role("combobox", name="Dates").click()
            page.get_by_role("option", name="day-first").click()
            press("Read the table again")
            chat.get_by_text("2025-02-01 to 2025-04-03").wait_for()
            page.reload()
            chat.get_by_text("2025-02-01 to 2025-04-03").wait_for()
            press("How the table is read")
            assert page.get_by_role("combobox", name="Dates").input_value() == "day-first"
            press("New conversation")
            chat.get_by_text("Try a sample question").wait_for()
            page.reload()  # the address says which conversation, so it is still the new one
            page.get_by_text("Nothing leaves this computer").wait_for()
            assert chat.get_by_text("Revenue peaked").count() == 0
            page.get_by_role("combobox", name="Conversations").click()
            page.get_by_role("option", name="Plot the monthly").click()
            charts(4)
            upload("Upload articles", saved("a,b\n1,2\n"))
            chat.get_by_text("has no column 'title'").wait_for()

            page.locator("#question").get_by_role("textbox").fill(f"My name is “{markup}”")
            page.keyboard.press("Enter")
            chat.get_by_text("Hello, ").wait_for()
            rendered = chat.locator(f"strong, a[href^='{elsewhere.root}/']")
            assert rendered.evaluate_all("found => found.map(e => e.parentNode.outerHTML)") == []
            assert chat.locator("img").count() == 4
            press("New conversation")
            chat.get_by_text("Try a sample question").wait_for()
            page.set_viewport_size({"width": 390, "height": 800})
            press("Plot the monthly revenue")
            expect(page.get_by_role("button", name="Run this code")).to_be_in_viewport(
                timeout=60_000
            )
            page.wait_for_function("document.documentElement.scrollWidth <= 390")
        with app() as (_, url):
            page.goto(url)
            chat.get_by_text("can no longer run").wait_for()
            assert not page.get_by_role("button", name="Run this code").is_visible()
    assert page.outside == []
    assert elsewhere.seen == []


@pytest.mark.browser
def test_reading_again_after_a_reload_keeps_the_chosen_sheet(workbook):
    file = workbook(Large=[["a"], [1], [2], [3]], Small=[["b"], [4]])
    with app() as (_, url), offline_page() as page:
        page.goto(url)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a table").click()
        chooser.value.set_files(file)
        page.get_by_text("“Sheet” (--sheet) chooses").wait_for()
        for shown, (label, value) in enumerate([("Sheet", "Small"), ("Header row", "1")]):
            page.get_by_role("button", name="How the table is read").click()
            page.get_by_role("textbox", name=label).fill(value)
            page.get_by_role("button", name="Read the table again").click()
            page.get_by_text("book.xlsx: 1 rows").nth(shown).wait_for()
            page.reload()
            page.get_by_text("book.xlsx: 1 rows").nth(shown).wait_for()


@pytest.mark.browser
def test_the_recorded_samples_play_one_after_another():
    with (
        running([*COMMAND, "--recorded"], stdout=subprocess.PIPE) as process,
        offline_page() as page,
    ):
        page.goto(json.loads(process.stdout.readline())["url"])
        page.get_by_role("button", name="Profile the table.").click()
        page.locator("#chat").get_by_role("cell", name="revenue").wait_for()
        first = page.url
        page.get_by_role("button", name="Plot the monthly revenue").click()
        page.locator("#approval").get_by_text("SmolLM3-3B").wait_for()
        assert page.url != first
