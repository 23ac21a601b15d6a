"""A class as its people see it: the board, the welcome page and a quiz."""

import os
from contextlib import ExitStack, contextmanager

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from support.browser import NOTEBOOK, command, jupyterlab, offline_page, wait_for_kernel
from support.classroom import CHAT, FORGETFUL_CHAT, board_command, results
from support.processes import free_port

from workshop.classroom.tracks import current_track

pytestmark = pytest.mark.browser

IMPORTS = """
import workshop
from workshop import check
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
workshop.setup()
"""
# This learner's laptop loses the network: nothing that it sends gets anywhere.
GO_OFFLINE = """
import socket
connect = socket.create_connection
def unreachable(*args, **options): raise OSError("Network is unreachable")
socket.create_connection = unreachable
"""
COME_BACK = "socket.create_connection = connect"


@contextmanager
def learner(folder):
    """A kernel with a home of its own, as a function that runs a cell."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(env={**os.environ, "WORKSHOP_HOME": str(folder)})
    client = manager.blocking_client()
    client.start_channels()

    def run(code):
        reply = client.execute_interactive(code, timeout=180, output_hook=lambda _: None)
        assert reply["content"]["status"] == "ok", reply["content"]

    try:
        client.wait_for_ready(120)
        run(IMPORTS)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_three_learners_join_fail_pass_and_drop_off(tmp_path):
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    markup, options = "<b>Cyd</b>", ["--port", free_port(), "--track", "three-hours"]
    with ExitStack() as stack, offline_page() as page:
        ada, bob, cyd = (stack.enter_context(learner(tmp_path / name)) for name in "abc")
        chat = page.locator("[data-exercise=chat]")
        stuck = chat.locator(".names bdi")
        with board_command(*options) as board:
            page.goto(board["board"])
            for run, name in [(ada, "Ada"), (bob, "Bob"), (cyd, markup)]:
                run(f"workshop.join_class({board['join']!r}, name={name!r})")
            expect(chat).to_contain_text("0 of 3 passed")

            for run, code in [
                (ada, FORGETFUL_CHAT),
                (bob, FORGETFUL_CHAT),
                (cyd, "def chat(): ..."),
            ]:
                run(f"{code}\ncheck(chat)")
            expect(stuck).to_have_count(3)
            assert set(stuck.all_inner_texts()) == {"Ada", "Bob", markup}
            expect(chat).to_contain_text("Commonest failure (2): Does not add both messages")

            chat.locator("summary").click()
            bob(GO_OFFLINE), bob(f"{CHAT}\nassert check(chat) is chat"), ada(f"{CHAT}\ncheck(chat)")
            expect(chat.locator("details[open] bdi")).to_have_text(["Ada"])
            assert set(stuck.all_inner_texts()) == {"Bob", markup}
            bob(COME_BACK)
            expect(chat).to_contain_text("2 of 3 passed")

        expect(page.get_by_role("alert")).to_contain_text("not answering")
        cyd(f"{CHAT}\nassert check(chat) is chat")
        with board_command(*options[2:]):
            expect(chat).to_contain_text("3 of 3 passed")
            expect(page.locator("#offline")).to_be_hidden()
            assert {row["chat"] for row in results(board).values()} == {"passed"}

            page.once("dialog", lambda dialog: dialog.accept())
            page.get_by_text("Who has joined").click()
            page.locator("tr", has_text="Bob").get_by_role("button").click()
            expect(chat).to_contain_text("2 of 2 passed")
            page.set_viewport_size({"width": 390, "height": 800})
            for address in ("board", "join", "projector"):
                page.goto(board[address])
                assert page.evaluate("document.documentElement.scrollWidth") <= 390
            expect(chat).to_contain_text("2 of 2 passed")
            assert ("Ada" not in page.content(), page.outside) == (True, [])


def test_the_welcome_page_leads_to_the_next_exercise_and_a_quiz_marks_itself(course):
    from workshop.exercises.reporting import record
    from workshop.exercises.verdict import Verdict

    (course / "track.txt").write_text("quiz_mcp\ncore_agent_loop")
    record([Verdict("chat", "passed"), Verdict("run_tool_call", "passed")])
    with jupyterlab() as url, offline_page() as page:
        page.goto(f"{url}/?token=test")
        wait_for_kernel(page, "welcome.ipynb")
        command(page, "notebook:run-all-cells")
        progress = page.locator(".jp-OutputArea-output", has_text="2 of 3 exercises passed")
        progress.get_by_role("link", name="The agent loop").first.click()
        wait_for_kernel(page, "core_agent_loop.ipynb")
        assert page.evaluate(f"{NOTEBOOK}.content.activeCellIndex") == 0  # above its imports

        page.get_by_role("tab", name="welcome.ipynb").click()
        progress.get_by_role("link", name="Quiz: MCP").click()
        quiz = page.locator(".jp-RenderedMarkdown details")
        right, wrong = quiz.get_by_text("✓ Right.").first, quiz.get_by_text("✗ No.").first
        quiz.get_by_text("The model, once it has been given").click()
        assert (wrong.is_visible(), right.is_visible()) == (True, False)
        quiz.get_by_text("The client, inside your application.").click()
        assert right.is_visible()
        quiz.get_by_text("The client, inside your application.").dblclick()
        assert page.evaluate(f"{NOTEBOOK}.content.widgets.every(cell => cell.rendered ?? true)")


def test_next_links_alone_lead_along_the_three_hour_track(course, monkeypatch):
    monkeypatch.setenv("WORKSHOP_TRACK", "three-hours")
    stops = ["welcome", *(lesson.stem for lesson in current_track().lessons)]
    with jupyterlab() as url, offline_page() as page:
        page.goto(f"{url}/?token=test")
        for stop in stops:
            wait_for_kernel(page, f"{stop}.ipynb")
            # The cell with the link. That the others run from the top is tested under "mistakes".
            index = 2 if stop == "welcome" else -1
            page.evaluate(
                f"""index => {{
                    const notebook = {NOTEBOOK}.content;
                    notebook.activeCellIndex = notebook.widgets.indexOf(notebook.widgets.at(index));
                    return notebook.scrollToItem(notebook.activeCellIndex, "center").then(() => null);
                }}""",
                index,
            )
            command(page, "notebook:run-cell")
            words = "last lesson of your track" if stop == stops[-1] else "Next:"
            output = page.locator(".jp-OutputArea-output:visible", has_text=words)
            output.get_by_role("link").first.click()
        wait_for_kernel(page, "welcome.ipynb")
