import os
import shutil
import subprocess
from contextlib import contextmanager

from support.processes import WORKSHOP, eventually, free_port, is_up, running

NOTEBOOK = "window.jupyterapp.shell.currentWidget"
CUT_OFF = "rows => rows.filter(row => row.scrollWidth > row.clientWidth).map(row => row.innerText)"


@contextmanager
def jupyterlab(command=WORKSHOP, **options):
    """`workshop start`, giving its address."""
    port = free_port()
    flags = ["--no-browser", f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
    state = os.path.join(os.environ["WORKSHOP_HOME"], "jupyter")
    env = {**options.pop("env", os.environ), "JUPYTER_CONFIG_DIR": state}
    command = [*command, "start", *flags, "--LabApp.expose_app_in_browser=True"]
    with running(command, env=env, stderr=subprocess.DEVNULL, **options):
        assert eventually(lambda: is_up(f"http://127.0.0.1:{port}/api"), 120)
        yield f"http://127.0.0.1:{port}"


@contextmanager
def offline_page(**options):
    """A page that may load only from loopback and files. `page.outside` lists other attempts."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(**{"viewport": {"width": 1300, "height": 900}, **options})
        page.set_default_timeout(120_000)
        page.outside = []
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "file:")),
            lambda route: (page.outside.append(route.request.url), route.abort()),
        )
        yield page
        browser.close()


def wait_for_kernel(page, name):
    page.wait_for_function(
        f"window.jupyterapp && {NOTEBOOK}?.context?.path.endsWith({name!r})"
        f" && {NOTEBOOK}.sessionContext.kernelDisplayStatus == 'idle'"
    )


def command(page, name):
    page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => null)", name)
