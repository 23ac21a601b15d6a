"""Names that were released and have since moved. They keep working, through these tables."""

from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PACKAGES = {"course": "exercises", "runtime": "processes"}
"""Whatever was inside these is in the new package, unless `_MODULES` says otherwise."""

_MODULES = {
    "cli.output": "app.output",
    "cli.running": "app.command",
    "course.checks.slips": "exercises.checks.common_errors",
    "course.diagnosis": "system.doctor",
    "course.evaluation": "system.evaluation",
    "course.evaluation_tasks": "system.evaluation_tasks",
    "course.system": "system.team",
    "databases": "app.sqlite",
    "models.exchange": "models.model_call",
    "models.practice.choice": "models.practice.tool_choice",
    "models.scripts": "models.scripted_replies",
    "runtime.a2a_answer": "a2a.answer",
    "runtime.a2a_client": "a2a.client",
    "runtime.a2a_door": "a2a.executor",
    "runtime.a2a_server": "a2a.server",
    "runtime.a2a_spans": "a2a.spans",
    "runtime.a2a_tasks": "a2a.tasks",
    "runtime.access": "app.access",
    "runtime.background": "processes.event_loop",
    "runtime.calls": "models.calls",
    "runtime.compatibility": "patches",
    "runtime.held_mcp": "mcp.session",
    "runtime.http_server": "app.serving",
    "runtime.raw_stdio": "mcp.raw_stdio",
    "web_search": "app.web_search",
}

_NAMES = {
    "course.checks.probes.SCRIPT_SECONDS": "exercises.checks.kit.SCRIPT_SECONDS",
    "course.checks.slips.USUAL_SLIPS": "exercises.checks.common_errors.COMMON_ERRORS",
    "models.exchange.Exchange": "models.model_call.ModelCall",
    "models.exchange.Source": "models.model_call.Backend",
    "models.factory.local_model": "models.factory.in_process_model",
    "models.failures.ModelFailure": "models.failures.ModelCallError",
    "models.failures.cut_short": "models.failures.incomplete_reply",
    "models.providers.Choice": "models.providers.ModelConfig",
    "models.providers.REPLY_SECONDS": "models.providers.TIMEOUT_SECONDS",
    "models.providers.choose": "models.providers.read_config",
    "models.request.text_of": "models.request.content_of",
    "models.scripts.Script": "models.scripted_replies.ScriptedReplies",
    "models.scripts.Turn": "models.scripted_replies.ScriptedTurn",
    "models.scripts.script_responder": "models.scripted_replies.scripted_responder",
    "models.transport.local_transport": "models.transport.in_process_transport",
    "runtime.a2a_door.Door": "a2a.executor.GraphExecutor",
    "runtime.a2a_tasks.words": "a2a.tasks.status_message",
    "runtime.access.asked_binding": "app.access.requested_binding",
    "runtime.held_mcp.HeldSession": "mcp.session.PersistentSession",
    "runtime.http_server.serve_built": "app.serving.serve_app",
    "runtime.launch.last_words": "processes.launch.log_tail",
}

CAPSTONES = ("company_scout", "knowledge_assistant", "local_analyst")
"""A name in these tables is inside `workshop`, unless it starts with one of these."""

_MODULES |= {
    "company_scout.agents.door": "company_scout.agents.agent",
    "company_scout.agents.hub": "company_scout.agents.registry",
    "company_scout.agents.labels": "company_scout.agents.span_names",
    "company_scout.agents.office": "company_scout.agents.context",
    "company_scout.serving": "app.serving",
    "knowledge_assistant.places": "knowledge_assistant.paths",
    "local_analyst.places": "local_analyst.paths",
}

_NAMES |= {
    "company_scout.agents.hub.Hub": "company_scout.agents.registry.Registry",
    "company_scout.agents.office.Office": "company_scout.agents.context.AgentContext",
    "company_scout.llm.Misbehaved": "company_scout.llm.ModelOutputError",
    "knowledge_assistant.search.retrieval.NEAR": "knowledge_assistant.search.retrieval.MIN_SIMILARITY",
    "local_analyst.memory.remembered": "app.history.trim_history",
    "local_analyst.toolbox.offered": "local_analyst.toolbox.tool_schemas",
}

EXERCISES = {"door.py": "executor.py"}

BLANK_SCRIPTS = {
    "2bc9f96e5b0b",  # math_server.py
    "127e1b72a3e2",  # text_server.py
    "cc4ad037c4f2",  # notes_server.py
    "7f10016602bc",  # guide_server.py
    "4faf0cd8ecb6",  # door.py
    "81531199a5d5",  # text_agent.py
    "450b4f63f2db",  # orchestrator.py
    "41aa21f6c8d4",  # my_specialist.py
}
"""Digests of the unsolved scripts as released, which still count as not started."""


def renamed_in(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, which finds its old names."""

    def find(name: str) -> Any:
        if new := _NAMES.get(f"{module}.{name}".removeprefix("workshop.")):
            home, _, name = new.rpartition(".")
            return getattr(import_module(_in_full(home)), name)
        if (moved := _new_module(module)) and not name.startswith("__"):
            value = getattr(import_module(moved), name)
            # A package's submodule must be imported by its old path, or it lacks its old names.
            if not (isinstance(value, ModuleType) and value.__name__ == f"{moved}.{name}"):
                return value
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


def _new_module(module: str) -> str | None:
    old = module.removeprefix("workshop.")
    package, dot, rest = old.partition(".")
    new = _MODULES.get(old) or package in _PACKAGES and f"{_PACKAGES[package]}{dot}{rest}"
    return _in_full(new) if new and _in_full(old) == module else None


def _in_full(name: str) -> str:
    return name if name.startswith(CAPSTONES) else f"workshop.{name}"


class MovedModules:
    """An import hook. Python asks it only for a module that has no file."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _new_module(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        new = import_module(str(_new_module(module.__name__)))
        public = [name for name in dir(new) if not name.startswith("_")]
        vars(module).update(__all__=public, __getattr__=renamed_in(module.__name__))
