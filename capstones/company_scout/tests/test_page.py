import pytest
from support.browser import offline_page

from company_scout.facts import Candidate
from company_scout.store.catalogue import Lookup

pytestmark = pytest.mark.browser

TOKEN = "a-token-for-this-test"
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>Bold</b>"


def test_the_page_from_sign_in_to_export(scout, tmp_path, fact):
    from playwright.sync_api import expect

    with scout(tmp_path, token=TOKEN) as app, offline_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))

        def ask(text):
            replies = page.locator(".reply").count()
            page.fill("#request", text)
            page.click("#send")
            return page.locator(".reply").nth(replies).inner_text()

        page.goto(app.url)
        page.fill("#password", "wrong")
        page.click("text=Sign in")
        page.wait_for_selector("text=That is not the password.")
        page.fill("#password", TOKEN)
        page.click("text=Sign in")
        page.wait_for_selector("text=every company is invented")

        assert "What would you like for Brightforge Data?" in ask("Brightforge")
        assert "scores 85 of 100" in ask("score it")
        assert "Saved the core facts" in page.locator(".status").last.text_content()
        card = page.locator("#scorecard")
        assert card.locator(".total").inner_text() == "85 / 100"
        assert card.locator(".points tr").count() == 9
        assert card.locator("svg").first.get_attribute("aria-label").endswith("86 in 2025")
        conflict = card.locator(".entry", has_text="conflict")
        assert conflict.inner_text().startswith("120") and "2026-03-02" in conflict.inner_text()
        with page.expect_popup() as opened:
            conflict.locator("a").click()
        assert "Headcount" in opened.value.inner_text("table")

        expect(page.locator("#send")).to_be_enabled()
        with page.expect_response("**/api/chat"):
            page.get_by_role("button", name="Draft an approach").dblclick()
        page.reload()
        page.wait_for_selector("text=A draft to Brightforge")
        assert page.locator(".mine").count() == 3
        page.select_option("#chats", label="New conversation")
        page.wait_for_selector(".reply", state="detached")
        page.select_option("#chats", label="Brightforge")
        page.wait_for_selector("text=A draft to Brightforge")
        page.set_viewport_size({"width": 390, "height": 800})
        page.click("#rows >> text=Brightforge Data")
        expect(card.locator(".total")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

        profile = app.team.folder / "acquirer.toml"
        profile.write_text(profile.read_text().replace("max = 150", "max = 50"))
        page.fill("#search", "corvane")
        expect(card.locator(".total")).to_have_text("70 / 100", timeout=60_000)
        expect(page.locator("#rows td").nth(1)).to_have_text("70", timeout=60_000)
        page.wait_for_function("() => document.querySelectorAll('#rows tr').length == 1")
        with page.expect_download() as download:
            page.click("#export")
        assert len(download.value.path().read_text(encoding="utf-8-sig").splitlines()) == 2

        app.catalogue.add([Candidate(name=MARKUP, website="javascript://x.example/%0aalert(1)")])
        facts = [
            fact(field, MARKUP, url="javascript:alert(1)", quote=MARKUP)
            for field in ("client", "service", "note")
        ]
        app.catalogue.save(MARKUP, "checked", [Lookup("a", "core_facts", facts)], ["a"])
        page.fill("#search", "bold")
        assert MARKUP in ask(f"Describe {MARKUP}")
        page.wait_for_selector("#scorecard h2:has-text('Bold')")
        assert card.locator("h2").inner_text() == MARKUP
        assert page.locator("main img, main b, a[href^=javascript]").count() == 0
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("#remove")
        page.wait_for_selector("text=Nothing matches.")
        assert MARKUP not in app.catalogue.stages()
        assert (page.title(), page.outside, errors) == ("Company scout", [], [])


def test_a_corrected_profile_needs_no_reload(scout, tmp_path):
    with scout(tmp_path) as app, offline_page() as page:
        profile = tmp_path / "acquirer.toml"
        profile.write_text((sound := profile.read_text()).replace("points = 20", "pionts = 20"))
        page.goto(app.url)
        page.locator("#error", has_text="pionts").wait_for()
        profile.write_text(sound)
        page.fill("#request", "Score Brightforge")
        page.click("#send")
        page.locator("#scorecard .total", has_text="85").wait_for()
        page.locator("#error").wait_for(state="hidden")


def test_a_suggestion_is_offered_only_once_it_can_be_sent(scout, tmp_path):
    with scout(tmp_path) as app, offline_page() as page:
        held = []
        page.route("**/api/companies?*", lambda route: held.append(route), times=1)
        page.goto(app.url)
        suggestion = page.locator("#suggestions button", has_text="Research Brightforge")
        suggestion.wait_for(state="attached")
        assert not suggestion.is_visible()
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        suggestion.click()
        page.locator(".reply", has_text="Founded: 2012").wait_for()
