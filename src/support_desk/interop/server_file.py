"""Reading the file in which a desktop host or an editor lists its MCP servers."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from support_desk.interop import InteropError

# JSON with comments and trailing commas, as editors save it. A JSON5 parser would also accept
# "C:\temp\files", and silently turn it into another path.
_STRING = r'("(?:\\.|[^"\\\n])*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")

_BLOCK_LISTS = [
    ("mcp", "excluded"),  # Gemini CLI
    ("excludeMCPServers",),  # its older name
    ("disabledMcpjsonServers",),  # Claude Code
    ("disabledMcpServers",),
]
_ALLOW_LISTS = [("mcp", "allowed"), ("allowMCPServers",)]


def read_entries(path: Path) -> dict[str, Any]:
    """The file's entries by name, as written, without those that are switched off."""
    document = _read_file(path)
    # Claude Code keeps the servers of each project in one file, beside those for all projects.
    here = _at(document, "projects", Path.cwd().as_posix()) or _at(
        document, "projects", str(Path.cwd())
    )
    if isinstance(own := _at(here, "mcpServers"), dict):
        document["mcpServers"] = {**(document.get("mcpServers") or {}), **own}
    match document:
        case (
            {"mcpServers": dict(entries)}
            | {"servers": dict(entries)}
            | {"mcp": {"servers": dict(entries)}}
            | {"context_servers": dict(entries)}
            | {"mcp_servers": dict(entries)}
        ) if entries:
            settings = [document, here, *_host_settings(path.absolute())]
            return {
                name: entry
                for name, entry in entries.items()
                if not _is_off(entry) and not any(_switches_off(one, name) for one in settings)
            }
        case {"projects": dict(projects)} if others := [
            folder for folder, section in projects.items() if _at(section, "mcpServers")
        ]:
            raise InteropError(
                f"{path} lists servers only for other folders. Run this in one: {', '.join(others)}"
            )
    raise InteropError(
        f'{path} lists no servers. It should look like {{"mcpServers": {{"NAME": {{"command": …}}}}}}.'
    )


def _read_file(path: Path) -> Any:
    is_toml = path.suffix.lower() == ".toml"
    try:
        raw = path.read_bytes()
        text = raw.decode(json.detect_encoding(raw))
        if is_toml:
            return tomllib.loads(text)
        for pattern in (_COMMENT, _TRAILING_COMMA):
            text = pattern.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
        return json.loads(text, object_pairs_hook=_without_duplicates)
    except OSError as error:
        raise InteropError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InteropError(f"{path} is not Unicode text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        advice = " In a Windows path, double each backslash." * ("escape" in str(error))
        raise InteropError(
            f"{path} is not valid {'TOML' if is_toml else 'JSON'}: {error}.{advice}"
        ) from None


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f'"{key}" appears twice in one object')
    return dict(pairs)


def _is_off(entry: Any) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") or entry.get("enabled") is False)


def _host_settings(path: Path) -> list[Any]:
    """The other files in which Gemini CLI and Claude Code switch off this file's servers."""
    home, project = Path.home(), path.parent
    files = []
    if path.parent.name == ".gemini":
        files = [home / ".gemini/settings.json", home / ".gemini/mcp-server-enablement.json"]
    elif path.name == ".mcp.json":
        files = [home / ".claude.json", home / ".claude/settings.json"]
        files += [project / ".claude/settings.json", project / ".claude/settings.local.json"]
    documents = [_read_file(file) for file in files if file.is_file()]
    # ~/.claude.json has a section for each project.
    return documents + [_at(document, "projects", project.as_posix()) for document in documents]


def _switches_off(settings: Any, name: str) -> bool:
    key = name.strip().lower()

    def names(*keys: str) -> set[str] | None:
        if (listed := _at(settings, *keys)) is None:
            return None
        if not isinstance(listed, list):
            raise InteropError(f'"{".".join(keys)}" should be a list of MCP servers\' names.')
        return {str(one).strip().lower() for one in listed}

    blocked = any(key in (names(*keys) or ()) for keys in _BLOCK_LISTS)
    allow_lists = [listed for keys in _ALLOW_LISTS if (listed := names(*keys)) is not None]
    disabled = _at(settings, key, "enabled") is False  # the form of mcp-server-enablement.json
    return blocked or disabled or any(key not in listed for listed in allow_lists)


def _at(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document
