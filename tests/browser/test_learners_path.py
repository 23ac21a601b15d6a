import nbformat
import pytest
from support.browser import CUT_OFF, NOTEBOOK, command, jupyterlab, offline_page, wait_for_kernel
from support.processes import one_json_line, workshop

from workshop.exercises.catalogue import exercises

pytestmark = pytest.mark.browser


def answer_and_check(page, code):
    page.evaluate(
        f"""code => {{
            const notebook = {NOTEBOOK}.content;
            const texts = notebook.widgets.map(cell => cell.model.sharedModel);
            notebook.activeCellIndex = texts.findIndex(text => text.source.startsWith("def chat"));
            texts[notebook.activeCellIndex].setSource(code);
        }}""",
        code,
    )
    for _ in range(2):
        command(page, "notebook:run-cell-and-select-next")


def test_start_run_all_fail_take_a_hint_and_pass(course):
    solution = exercises()["chat"].solution
    with jupyterlab() as url, offline_page() as page:
        page.goto(f"{url}/?token=test")
        wait_for_kernel(page, "welcome.ipynb")
        page.get_by_role("link", name="The agent loop", exact=True).click()
        wait_for_kernel(page, "core_agent_loop.ipynb")
        page.locator(".jp-RenderedMermaid img").first.wait_for()
        command(page, "notebook:run-all-cells")
        kinds = (
            f"{NOTEBOOK}.model.toJSON().cells.flatMap(c => c.outputs ?? []).map(o => o.output_type)"
        )
        assert set(page.evaluate(kinds)) == {"display_data", "execute_result"}

        answer_and_check(page, solution.replace("history.append(reply)", "pass"))
        verdict = page.locator(".jp-OutputArea-output", has_text="chat: not right yet")
        assert not verdict.get_by_text("What must be in it").is_visible()
        verdict.get_by_text("Hint 1").click()
        assert verdict.get_by_text("What must be in it").is_visible()
        assert not verdict.get_by_text("history.append(reply)").is_visible()

        answer_and_check(page, solution)
        page.get_by_text("✓ chat: passed").wait_for()
        command(page, "docmanager:save")
        page.evaluate(
            "window.jupyterapp.commands.execute('docmanager:open', {path: '.env'}).then(() => 0)"
        )
        page.get_by_text("The course's settings").wait_for()
        assert page.outside == []
        assert not page.get_by_text("Jupyter news").is_visible()
    assert one_json_line(workshop("check", "01", "--json"))["exercises"][0]["status"] == "passed"


def test_a_saved_trace_overlaps_folds_and_keeps_markup_as_text(course, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    task = f'Reverse "{markup[::-1]}", compute 2 * 3, then save a note with both'
    assert workshop("demo", task, "--html", tmp_path / "trace.html").returncode == 0
    with offline_page() as page:
        page.goto((tmp_path / "trace.html").as_uri())
        assert (page.locator("img").count(), page.outside) == (0, [])
        assert markup in page.inner_text("body")
        delegations = page.locator(".ws-trace summary", has_text="A2A")
        one, two = (row.locator(".ws-bar").bounding_box() for row in delegations.all())
        assert max(one["x"], two["x"]) < min(one["x"] + one["width"], two["x"] + two["width"])
        inside = page.locator(".ws-trace summary", has_text="math_server")
        inside.click()
        assert page.get_by_text("Process: math_server").is_visible()
        delegations.first.click()
        assert not inside.is_visible()
        delegations.first.click()
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.locator(".ws-name").evaluate_all(CUT_OFF) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert (
            page.locator(".ws-sequence").get_by_text("MCP multiply").bounding_box()["height"] > 16
        )
        html = page.locator(".ws-sequence").evaluate("diagram => diagram.outerHTML")
        assert_drawn_in_an_untrusted_notebook(course, page, html)


def assert_drawn_in_an_untrusted_notebook(course, page, html):
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    cells = [nbformat.v4.new_code_cell("show(run)", outputs=[output])]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "stored.ipynb")
    page.set_viewport_size({"width": 1300, "height": 900})
    with jupyterlab() as url:
        page.goto(f"{url}/lab/tree/stored.ipynb?token=test")
        diagram = page.locator(".ws-sequence")
        left, right = (
            diagram.get_by_text(name, exact=True) for name in ("math_agent", "math_server")
        )
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        assert diagram.locator("[style*=dashed]").first.bounding_box()["width"] > 50
