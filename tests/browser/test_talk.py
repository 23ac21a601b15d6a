"""The talk, from its first slide to its last, with no network."""

import re

import pytest
from support.browser import offline_page

from workshop.paths import SOLUTIONS
from workshop.publish.site import _vendor
from workshop.publish.slides import deck_page

pytestmark = pytest.mark.browser

# The steps that each live slide's notes tell the speaker to stop at.
STOPS = {
    "Live 1": ["model answers"],
    "Live 2": ["model asks for multiply", "multiply returns", "model answers"],
    "Live 3": ["multiply returns", "model answers"],
    "Live 4": ["result of tools/list", "model asks for multiply"],
    "Live 5": ["the card", "model asks for multiply", "task completed"],
    "Live 6": ["model answers", "asks a person", "the person answers", "tools/call refund"],
}


def test_each_live_step_has_its_recorded_run_one_key_away(tmp_path):
    _vendor(tmp_path / "vendor")
    (deck := tmp_path / "slides/talk.html").parent.mkdir()
    deck.write_text(deck_page(SOLUTIONS / "07_orchestrator/talk.md"), encoding="utf-8")
    minutes, live = [], []
    with offline_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(deck.as_uri())
        page.wait_for_function("Reveal.isReady()")
        for number in range(page.evaluate("Reveal.getTotalSlides()")):
            slide = page.locator("section.present")
            assert page.evaluate("Reveal.getIndices().h") == number
            assert slide.evaluate("slide => slide.scrollHeight") <= 720, number
            minutes += map(
                int, re.findall(r"Minute (\d+)", page.evaluate("Reveal.getSlideNotes()"))
            )
            if stops := STOPS.get(step := slide.locator("h2").inner_text().partition(":")[0]):
                live.append(step)
                page.keyboard.press("r")
                view = page.frame_locator("dialog[open] iframe")
                view.locator("main h2").first.wait_for()
                for title in stops:
                    while (shown := view.locator("main h2").last.inner_text()) != title:
                        counter = view.locator("output").inner_text()
                        assert view.get_by_label("Next step").is_enabled(), (title, shown)
                        page.keyboard.press("ArrowRight")
                        view.get_by_text(counter, exact=True).wait_for(state="detached")
                page.keyboard.press("r")
                page.locator("dialog[open]").wait_for(state="detached")
                page.wait_for_function("document.activeElement.tagName != 'IFRAME'")
            page.keyboard.press("ArrowRight")
        assert page.outside == []
    assert live == list(STOPS)
    assert minutes == sorted(set(minutes)) and len(minutes) == number + 1 and minutes[-1] < 45
