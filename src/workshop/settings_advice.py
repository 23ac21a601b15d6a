"""Warnings about mistakes in the settings, such as a misspelt name, that raise no error."""

import os
from difflib import get_close_matches

from workshop.settings import PRACTICE, Settings

NAMES = ["WORKSHOP_MODEL", "WORKSHOP_BASE_URL", "WORKSHOP_API_KEY", "WORKSHOP_RECORD"]
NAMES += ["WORKSHOP_HOME", "WORKSHOP_TOKEN", "WORKSHOP_MATH_URL", "WORKSHOP_TEXT_URL"]
NAMES += ["WORKSHOP_WEB_SEARCH", "WORKSHOP_CACHE", "WORKSHOP_LOCAL_THREADS"]
NAMES += ["WORKSHOP_TRACK", "WORKSHOP_LOCAL_CONTEXT", "WORKSHOP_LOCAL_MEMORY_CHECK"]
_INTERNAL = {
    "WORKSHOP_COURSE",
    "WORKSHOP_MINE",
    "WORKSHOP_PREVIOUS_PORT",
    "WORKSHOP_RERECORD",
    "WORKSHOP_REPLAY_MISSES",
    "WORKSHOP_RESTART_SECONDS",
}


def origin(settings: Settings, name: str) -> str:
    if os.environ.get(name, "").strip():
        return "the environment"
    return ".env" if name in settings.from_file else "the default"


def settings_problems(settings: Settings) -> list[str]:
    problems = [
        f"{name} is not read. Rename it to .env, in {settings.folder}."
        for name in (".env.txt", "env.txt", "modules/.env")
        if (settings.folder / name).is_file()
    ]
    for name in [*settings.from_file, *(n for n in os.environ if n.startswith("WORKSHOP_"))]:
        near = get_close_matches(name.upper(), NAMES, n=1, cutoff=0.8)
        if name not in NAMES and name not in _INTERNAL and (near or name.startswith("WORKSHOP_")):
            advice = f"Did you mean {near[0]}?" if near else f"They are {', '.join(NAMES)}."
            problems.append(f"{name} is not one of the settings. {advice}")
    problems += [
        f"Line {line} of .env cannot be read. Write NAME=value." for line in settings.bad_lines
    ]
    for name, value in settings.from_file.items():
        if name.endswith("API_KEY") and settings.get(name) != value:
            problems.append(f"{name} in .env is hidden by another in the environment. Unset that.")
    if settings.get("WORKSHOP_RECORD") and settings.model == PRACTICE:
        problems.append("WORKSHOP_RECORD records only a real model. Set WORKSHOP_MODEL too.")
    return problems
