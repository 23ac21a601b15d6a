"""The demo's page."""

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
  for (const box of document.querySelectorAll(".lit")) document.body.dataset.wasLit += box.innerText;
}).observe(document.body, { subtree: true, childList: true })"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


@contextmanager
def desk(port):
    with running([*WORKSHOP, "desk", "--json", "--port", port], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield


def is_on_screen(page, locator):
    box, size = locator.bounding_box(), page.viewport_size
    return box["y"] + box["height"] <= size["height"] and box["x"] + box["width"] <= size["width"]


def test_a_refund_from_question_to_changed_row_through_a_reload_and_a_restart():
    port = free_port()
    with offline_page(viewport={"width": 1280, "height": 720}) as page:
        errors, chat = [], page.locator("#turns")
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())

        def write(text):
            page.get_by_label("Message", exact=True).fill(text)
            page.keyboard.press("Enter")

        with desk(port):
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_text("WORKSHOP_MODEL=local").wait_for()
            page.evaluate(NOTE_WHAT_LIGHTS_UP)
            page.get_by_role("button", name="Refund order 1002.").dblclick()
            page.locator("body[data-was-lit*=refunds-mcp]").wait_for()
            page.reload()
            page.get_by_text("Refund $45.00 on order 1002").wait_for()
            page.locator(".lit", has_text="staff").wait_for()
            assert page.evaluate(SMALLEST_TEXT) >= 20
            assert is_on_screen(page, page.locator("#rows"))
            page.set_viewport_size({"width": 853, "height": 480})  # a zoom of 150%
            assert is_on_screen(page, page.locator(".card"))
            page.set_viewport_size({"width": 1280, "height": 720})

            page.get_by_label("order", exact=True).fill("1002.5")
            page.get_by_role("button", name="Approve as edited").click()
            page.locator(".problem", has_text="order: Input should be a valid integer").wait_for()
            page.locator("#trace .failed").first.wait_for()
            assert page.get_by_label("order", exact=True).input_value() == "1002.5"
            page.get_by_label("order", exact=True).fill("1002")
            page.get_by_label("amount").fill("30")
        page.get_by_text("The desk is not answering").wait_for()
        write(markup := "<img src=x onerror=alert(1)> is sent while the desk is down")
        with desk(port):
            chat.get_by_text("This will be answered after the message above.").wait_for()
            page.get_by_role("button", name="Approve as edited").dblclick()
            page.locator("tr.changed", has_text="$30.00").wait_for()
            chat.get_by_text("Receipt: Refunded $30.00 on order 1002.").wait_for()
            chat.get_by_text("I am the practice model").wait_for()
            assert chat.locator(".said").all_inner_texts() == ["Refund order 1002.", markup]
            assert page.locator("img").count() == 0

            write("Refund order 1003.")
            page.get_by_role("button", name="Reject").click()
            chat.get_by_text("Receipt: Declined by staff").wait_for()
            page.set_viewport_size({"width": 390, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            payments = Database(home("desk") / "desk.db").run("SELECT order_id, cents FROM refunds")
            assert payments == [{"order_id": 1002, "cents": 3000}]

            page.get_by_role("button", name="Reset the demo").click()
            page.locator("tr", has_text="helmet").filter(has_text="$0.00").wait_for()
            assert page.locator("tr.changed").count() == 0
        assert (errors, page.outside) == ([], [])
