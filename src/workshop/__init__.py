"""The plumbing that lessons import: models, processes, drawing and checks.

Every server process imports this package, so each name loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workshop.course.check import check as check
    from workshop.course.notebook_setup import setup as setup
    from workshop.errors import WorkshopError as WorkshopError
    from workshop.models.factory import chat_model as chat_model
    from workshop.models.factory import scripted as scripted
    from workshop.models.reply import call as call
    from workshop.paths import script as script
    from workshop.runtime.a2a_client import connect as connect
    from workshop.runtime.a2a_server import agent_card as agent_card
    from workshop.runtime.a2a_server import serve_agent as serve_agent
    from workshop.runtime.held_mcp import hold as hold
    from workshop.runtime.held_mcp import stdio as stdio
    from workshop.runtime.http_server import serve_http as serve_http
    from workshop.runtime.loading import load_script as load_script
    from workshop.runtime.raw_stdio import exchange as exchange
    from workshop.runtime.servers import start as start
    from workshop.settings import home as home
    from workshop.tracing.collect import trace as trace
    from workshop.views.display import expect_error as expect_error
    from workshop.views.display import show as show

_HOMES = {
    "check": "course.check",
    "setup": "course.notebook_setup",
    "WorkshopError": "errors",
    "chat_model": "models.factory",
    "scripted": "models.factory",
    "call": "models.reply",
    "script": "paths",
    "connect": "runtime.a2a_client",
    "agent_card": "runtime.a2a_server",
    "serve_agent": "runtime.a2a_server",
    "hold": "runtime.held_mcp",
    "stdio": "runtime.held_mcp",
    "serve_http": "runtime.http_server",
    "load_script": "runtime.loading",
    "exchange": "runtime.raw_stdio",
    "start": "runtime.servers",
    "home": "settings",
    "trace": "tracing.collect",
    "expect_error": "views.display",
    "show": "views.display",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workshop' has no attribute {name!r}")
    return getattr(import_module(f"workshop.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
