import subprocess
from contextlib import contextmanager

import pytest
from support.browser import offline_page
from support.processes import WORKSHOP, free_port, running

from support_desk.database import Database
from workshop import home

pytestmark = pytest.mark.browser

# A box is lit for a moment only, which polling from the test can miss.
NOTE_WHAT_LIGHTS_UP = """() => new MutationObserver(() => {
  for (const box of document.querySelectorAll(".lit[data-service]"))
    document.body.dataset.wasLit += ` ${box.dataset.service}`;
}).observe(document.body, { subtree: true, attributeFilter: ["class"] })"""


@contextmanager
def desk(port):
    with running([*WORKSHOP, "desk", "--json", "--port", port], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield


def test_a_refund_from_question_to_changed_row_through_a_reload_and_a_restart():
    port = free_port()
    with offline_page() as page:
        errors, chat = [], page.locator("deep-chat")
        page.on("pageerror", lambda error: errors.append(error))

        def write(text):
            chat.locator("#text-input").fill(text)
            page.keyboard.press("Enter")

        with desk(port):
            page.goto(f"http://127.0.0.1:{port}")
            page.evaluate(NOTE_WHAT_LIGHTS_UP)
            page.get_by_role("button", name="Refund order 1002.").dblclick()
            page.locator("body[data-was-lit*=refunds-mcp]").wait_for()
            page.reload()
            page.get_by_text("Refund $45.00 on order 1002").wait_for()
            page.locator(".lit[data-service=staff]").wait_for()
            page.get_by_label("amount").fill("30")
        page.get_by_text("The desk is not answering").wait_for()
        write(markup := "<img src=x onerror=alert(1)> is sent while the desk is down")
        with desk(port):
            page.get_by_role("button", name="Approve as edited").dblclick()
            page.locator("tr.changed", has_text="$30.00").wait_for()
            chat.get_by_text("Refunded $30.00 on order 1002.").wait_for()
            chat.get_by_text("I am the practice model").wait_for()
            assert chat.locator(".user-message-text").all_inner_texts() == [
                "Refund order 1002.",
                markup,
            ]
            assert page.locator("#trace img, deep-chat img").count() == 0

            write("Refund order 1003.")
            page.get_by_role("button", name="Reject").click()
            chat.get_by_text("Staff declined").wait_for()
            page.set_viewport_size({"width": 390, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (errors, page.outside) == ([], [])
    payments = Database(home("desk") / "desk.db").run("SELECT order_id, cents FROM refunds")
    assert payments == [{"order_id": 1002, "cents": 3000}]
