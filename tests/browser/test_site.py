import sys

import pytest
from support.browser import CUT_OFF, offline_page
from support.processes import eventually, free_port, is_up, running, workshop

from workshop import WorkshopError
from workshop.paths import SOLUTIONS, capstone_names, module_names
from workshop.publish import site as publishing

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("site")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    built = workshop("site", folder)
    assert built.returncode == 0, built.stderr
    return folder


def test_a_lesson_has_its_diagrams_outputs_and_folded_solutions_and_is_found_by_search(site):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        running([sys.executable, "-m", "http.server", port, "-b", "127.0.0.1", "-d", site]),
        offline_page() as page,
    ):
        assert eventually(lambda: is_up(url))
        page.goto(f"{url}/lessons/01_agent_loop/core_agent_loop.html")
        page.wait_for_function("document.querySelectorAll('div.mermaid').length == 3")
        assert page.locator(".output", has_text="multiply(a=7394826, b=582047)").count() > 1
        solution = page.locator("details.success").first
        assert not solution.locator("code").is_visible()
        solution.locator("summary").click()
        assert "history.append(reply)" in solution.inner_text()
        page.get_by_role("textbox", name="Search").press_sequentially("reducer", delay=150)
        page.locator(".md-search-result__link", has_text="The loop as a graph").first.wait_for()
        assert page.outside == []


@pytest.mark.parametrize("name", capstone_names())
def test_a_capstone_has_its_picture_its_lesson_and_its_code(site, name):
    with offline_page() as page:
        page.goto((site / f"capstones/{name}/index.html").as_uri())
        assert page.locator("article img").first.evaluate("image => image.naturalWidth") > 0
        page.goto((site / f"capstones/{name}/solution/{name}.html").as_uri())
        assert page.locator("details.success").count() >= 3
        page.locator("article a[href$='.py.html']").first.click()
        assert "import " in page.locator("article code").first.inner_text()
        assert page.outside == []


def test_a_chart_that_a_cell_drew_is_a_picture(site):
    with offline_page() as page:
        page.goto((site / "capstones/local_analyst/solution/local_analyst.html").as_uri())
        chart = page.get_by_alt_text("A chart that the code drew")
        assert chart.evaluate("image => image.naturalWidth") > 0


OTHER_DECKS = [
    f"{path.parent.name}_{path.stem}"
    for pattern in ("*/project_*.md", "*/lab_*.md", "*/talk.md")
    for path in sorted(SOLUTIONS.glob(pattern))
]


@pytest.mark.parametrize("deck", [*module_names(), *OTHER_DECKS])
def test_every_slide_fits_offline_and_has_notes(site, deck):
    with offline_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto((site / f"slides/{deck}.html").as_uri())
        page.wait_for_function("Reveal.isReady()")
        assert (count := page.evaluate("Reveal.getTotalSlides()")) >= 12
        for number in range(count):
            page.evaluate(f"Reveal.slide({number})")
            slide = page.locator("section.present")
            assert slide.evaluate("slide => slide.scrollHeight") <= 720, number
            assert slide.locator(".ws-name").evaluate_all(CUT_OFF) == [], number
            assert page.evaluate("Reveal.getSlideNotes()").strip(), number
            assert (
                slide.locator("div.mermaid > svg").count() == slide.locator("div.mermaid").count()
            )
        assert page.outside == []


def test_a_broken_link_fails_the_build(site, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(publishing, "lesson_page", lambda _: "[Gone](nowhere.md)")
    with pytest.raises(WorkshopError, match="broken links"):
        publishing.build_site(tmp_path)
    assert "nowhere.md" in capsys.readouterr().err


def test_it_never_empties_a_folder_of_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert workshop("site", tmp_path).returncode == 1
    assert (tmp_path / "thesis.txt").exists()


def test_from_disk_search_works_titles_differ_and_checks_are_shown(site):
    with offline_page() as page:
        page.goto((site / "lessons/01_agent_loop/core_agent_loop.html").as_uri())
        assert "The agent loop" in page.title()
        assert "chat = check(chat)" in page.inner_text("article")
        assert "chat: passed" not in page.inner_text("article")
        page.get_by_role("textbox", name="Search").press_sequentially("reducer", delay=150)
        page.locator(".md-search-result__link", has_text="The loop as a graph").first.wait_for()
        assert page.outside == []


def test_a_quiz_marks_itself_and_the_welcome_page_shows_nobodys_progress(site):
    with offline_page() as page:
        page.goto((site / "lessons/welcome.html").as_uri())
        assert "Nothing passed yet" not in page.inner_text("article")
        page.locator("article").get_by_role("link", name="quiz").first.click()
        right = page.get_by_text("✓ Right.").first
        assert not right.is_visible()
        page.get_by_text("The four words of the question").click()
        assert right.is_visible()


def test_search_has_no_quiz_answer_and_no_diagrams_source(site):
    index = (site / "search/search_index.json").read_text("utf-8")
    assert "Who sends" in index
    assert [
        text
        for text in ("It writes the same tool calls", "flowchart LR", "sequenceDiagram")
        if text in index
    ] == []


def test_in_the_dark_theme_a_diagram_has_a_light_background(site):
    with offline_page(color_scheme="dark") as page:
        page.goto((site / "lessons/01_agent_loop/core_agent_loop.html").as_uri())
        colour = "diagram => getComputedStyle(diagram).backgroundColor"
        assert page.locator("div.mermaid").first.evaluate(colour) == "rgb(255, 255, 255)"
