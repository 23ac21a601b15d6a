"""Starting the tools and the page."""

import asyncio
import os
from typing import Any

from local_analyst.places import PACKAGE, folder
from local_analyst.privacy import switch_off_telemetry
from workshop.app import is_loopback, secret_for
from workshop.environment import prepare_environment
from workshop.processes import available_port, browser_url

USER = "analyst"


def serve(host: str, port: int) -> str:
    """Start the app in the background, and give its address."""
    password = secret_for(host, "ANALYST_PASSWORD")
    port = available_port(host, port)
    switch_off_telemetry()
    prepare_environment()
    os.environ["GRADIO_TEMP_DIR"] = str(folder("page"))
    page = asyncio.run(_page())

    import gradio as gr
    from starlette.middleware import Middleware
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    # Otherwise a web page could point a name of its own at this computer, and approve code.
    names = [host, "127.0.0.1", "localhost"] if is_loopback(host) else ["*"]
    page.launch(
        server_name=host,
        server_port=port,
        auth=(USER, password) if password else None,
        app_kwargs={"middleware": [Middleware(TrustedHostMiddleware, allowed_hosts=names)]},
        allowed_paths=[str(folder("figures"))],
        max_file_size="1gb",  # a backstop: the reader has a lower limit, and a clearer message
        theme=gr.themes.Default(
            primary_hue="blue",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "Consolas", "monospace"],
        ),
        css_paths=PACKAGE / "page.css",
        footer_links=[],
        share=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    return browser_url(host, port)


async def _page() -> Any:
    from importlib import import_module

    from local_analyst.conversation import latest_thread
    from local_analyst.toolbox import open_tools

    await latest_thread()  # refuses a file that it cannot use, before anything starts
    # Gradio takes seconds to import, and so do the servers. They may as well do it together.
    tools, module = await asyncio.gather(
        open_tools(), asyncio.to_thread(import_module, "local_analyst.page")
    )
    return module.build_page(tools)
