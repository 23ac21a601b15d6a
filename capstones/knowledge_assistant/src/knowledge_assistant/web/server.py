"""The Streamlit page as an ASGI app."""

from pathlib import Path

import streamlit as st

from knowledge_assistant import library
from knowledge_assistant.web import jobs
from workshop.app import WebApp


async def web_app() -> WebApp:
    jobs.queue()  # upgrades what is saved
    if library.uses_sample():
        library.sample_index()  # now, so that no visitor waits for it
    return WebApp(st.App(Path(__file__).with_name("page.py")), public_paths=["/_stcore/health"])
