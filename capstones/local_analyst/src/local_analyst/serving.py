"""The tools and the Gradio page as an ASGI app."""

import asyncio
import os
from importlib import import_module

from local_analyst.paths import PACKAGE, folder
from local_analyst.privacy import switch_off_telemetry
from workshop.app import WebApp


async def web_app() -> WebApp:
    switch_off_telemetry()
    os.environ["GRADIO_TEMP_DIR"] = str(folder("page"))
    from local_analyst.memory import job_queue
    from local_analyst.toolbox import open_tools

    jobs = job_queue()  # first, so that a file that cannot be used stops the start at once
    # Gradio takes seconds to import and the servers take seconds to start, so do both at once.
    tools, page = await asyncio.gather(
        open_tools(), asyncio.to_thread(import_module, "local_analyst.page")
    )
    import gradio as gr
    from fastapi import FastAPI

    app = gr.mount_gradio_app(
        FastAPI(openapi_url=None),
        page.build_page(tools, jobs),
        path="/",
        allowed_paths=[str(folder("figures"))],
        max_file_size="1gb",  # the table reader has a lower limit, and a clearer message
        theme=gr.themes.Default(
            primary_hue="blue",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "Consolas", "monospace"],
        ),
        css_paths=PACKAGE / "page.css",
        footer_links=[],
        show_error=False,
        ssr_mode=False,
        mcp_server=False,
        run_history=False,
        enable_monitoring=False,
    )
    return WebApp(app, max_bytes=None)
