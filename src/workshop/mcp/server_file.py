"""Reading the file in which a desktop host or an editor lists its MCP servers."""

import json
import os
import re
import shlex
import shutil
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dotenv import dotenv_values
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from workshop.errors import WorkshopError
from workshop.settings import read_settings

# JSON with comments and trailing commas, as editors save it. A JSON5 parser would also accept
# "C:\temp\files", and silently turn it into another path.
_STRING = r'("(?:\\.|[^"\\\n])*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")

_VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")
_BARE_VARIABLE = re.compile(r"\$([A-Za-z_]\w*)")

_NETWORK_VARIABLES = re.compile(
    r"(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|NPM_CONFIG_(REGISTRY|CACHE)"
    r"|UV_(INDEX_URL|DEFAULT_INDEX|CACHE_DIR|NATIVE_TLS)",
    re.I,
)
"""What `npx` and `uvx` need to download a server on a company's network."""

_BLOCK_LISTS = [
    ("mcp", "excluded"),  # Gemini CLI
    ("excludeMCPServers",),  # its older name
    ("disabledMcpjsonServers",),  # Claude Code
    ("disabledMcpServers",),
]
_ALLOW_LISTS = [("mcp", "allowed"), ("allowMCPServers",)]


class _Entry(BaseModel):
    """One server's fields, under the names that the hosts give them."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    type: Literal[
        "stdio", "sse", "http", "streamable-http", "streamable_http", "streamableHttp", ""
    ] = Field("", validation_alias=AliasChoices("type", "transport", "transportType"))
    command: str = ""
    args: list[str] = []
    env: dict[str, str | bool] = {}
    env_file: str = Field("", alias="envFile")
    cwd: str = ""
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = Field({}, validation_alias=AliasChoices("headers", "http_headers"))
    # Codex names variables in these three.
    env_vars: list[str] = []
    env_http_headers: dict[str, str] = {}
    bearer_token_env_var: str = ""
    included: list[str] | None = Field(
        None, validation_alias=AliasChoices("includeTools", "enabled_tools")
    )
    excluded: list[str] = Field(
        [], validation_alias=AliasChoices("excludeTools", "disabledTools", "disabled_tools")
    )


@dataclass(frozen=True)
class ListedServer:
    connection: dict[str, Any]
    included: list[str] | None
    excluded: list[str]

    def allows(self, tool: str) -> bool:
        return tool not in self.excluded and (self.included is None or tool in self.included)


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
            raise WorkshopError(
                f"{path} lists servers only for other folders. Run this in one: {', '.join(others)}"
            )
    raise WorkshopError(
        f'{path} lists no servers. It should look like {{"mcpServers": {{"NAME": {{"command": …}}}}}}.'
    )


def _read_file(path: Path) -> Any:
    raw, is_toml = path.read_bytes(), path.suffix.lower() == ".toml"
    try:
        text = raw.decode(json.detect_encoding(raw))
        if is_toml:
            return tomllib.loads(text)
        for pattern in (_COMMENT, _TRAILING_COMMA):
            text = pattern.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
        return json.loads(text, object_pairs_hook=_without_duplicates)
    except UnicodeDecodeError:
        raise WorkshopError(f"{path} is not Unicode text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        advice = " In a Windows path, double each backslash." * ("escape" in str(error))
        raise WorkshopError(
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
            raise WorkshopError(f'"{".".join(keys)}" should be a list of MCP servers\' names.')
        return {str(one).strip().lower() for one in listed}

    blocked = any(key in (names(*keys) or ()) for keys in _BLOCK_LISTS)
    allow_lists = [listed for keys in _ALLOW_LISTS if (listed := names(*keys)) is not None]
    disabled = _at(settings, key, "enabled") is False  # the form of mcp-server-enablement.json
    return blocked or disabled or any(key not in listed for listed in allow_lists)


def _at(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def listed_server(name: str, written: Any, path: Path) -> ListedServer:
    """How to connect to one entry of the file at `path`."""
    folder = _working_folder(path.absolute())
    # In other hosts' files, a $NAME among the arguments is meant for a shell.
    written = _with_braces(written, None if path.parent.name == ".gemini" else ("env", "headers"))
    try:
        entry = _Entry.model_validate(_expanded(written, folder))
        connection = _http(entry) if entry.url else _stdio(entry, folder)
    except ValidationError as error:
        first = error.errors()[0]
        field = f'"{first["loc"][0]}"' if first["loc"] else "entry"
        problem = first["msg"] if first["loc"] else "It should be an object"
        raise WorkshopError(f"The MCP server {name!r} has a bad {field}. {problem}.") from None
    except ValueError as error:
        raise WorkshopError(f"The MCP server {name!r} {error}.") from None
    return ListedServer(connection, entry.included, entry.excluded)


def _working_folder(path: Path) -> Path:
    """An editor starts the servers of a project's file in that project's folder.

    A file for all projects, as in ~/.cursor, means whichever is open: here, the current folder.
    """
    if path.parent.name in (".vscode", ".cursor", ".zed", ".gemini"):
        project = path.parent.parent
    elif path.name == ".mcp.json":
        project = path.parent
    else:
        return Path.cwd()
    return Path.cwd() if project.resolve() == Path.home().resolve() else project


def _expanded(value: Any, folder: Path) -> Any:
    """The value with each `${…}` filled in, and without its nulls."""
    if isinstance(value, dict):
        return {key: _expanded(item, folder) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_expanded(item, folder) for item in value]
    if isinstance(value, str):
        return _VARIABLE.sub(lambda found: _variable(found[1], found[2], folder), value)
    return value


def _with_braces(value: Any, fields: tuple[str, ...] | None = None) -> Any:
    """Gemini CLI's `$NAME` as `${NAME}`. Within a text, such as a password, an unset name stays."""
    if isinstance(value, dict):
        return {k: _with_braces(v) if not fields or k in fields else v for k, v in value.items()}
    if isinstance(value, list):
        return list(map(_with_braces, value))

    def braced(found: re.Match[str]) -> str:
        return (
            f"${{{found[1]}}}" if found[0] == value or read_settings().get(found[1]) else found[0]
        )

    return _BARE_VARIABLE.sub(braced, value) if isinstance(value, str) else value


def _setting(name: str, default: str | None = None) -> str:
    if (value := read_settings().get(name) or default) is None:
        raise ValueError(f"needs the variable {name}. Set it in .env")
    return value


def _variable(name: str, default: str | None, folder: Path) -> str:
    if name.startswith("input:"):
        raise ValueError(
            f"asks its editor for ${{{name}}}. Use ${{env:NAME}}, and set NAME in .env"
        )
    predefined = {
        "workspaceFolder": folder,
        "workspaceFolderBasename": folder.name,
        "userHome": Path.home(),
        "pathSeparator": os.sep,
        "/": os.sep,
    }
    return str(predefined.get(name) or _setting(name, default))


def _http(entry: _Entry) -> dict[str, Any]:
    older = entry.type == "sse" or not entry.type and re.search(r"/sse/?(\?|$)", entry.url)
    transport = "sse" if older else "streamable_http"
    headers = entry.headers | {key: _setting(name) for key, name in entry.env_http_headers.items()}
    if entry.bearer_token_env_var:
        headers["Authorization"] = f"Bearer {_setting(entry.bearer_token_env_var)}"
    return {"transport": transport, "url": entry.url.strip(), "headers": headers}


def _stdio(entry: _Entry, folder: Path) -> dict[str, Any]:
    if not (command := os.path.expanduser(entry.command.strip())):
        raise ValueError('has neither a "command" nor a "url"')
    values = [*entry.args, *map(str, entry.env.values())]
    paths = [command, entry.cwd, *(value for value in values if re.match(r"[A-Za-z]:", value))]
    if re.search(r"[\b\f\n\r\t]", "".join(paths)):  # what JSON makes of C:\temp
        raise ValueError("has a control character in a path. In JSON, double each backslash")
    cwd = folder / os.path.expanduser(entry.cwd)
    if not cwd.is_dir():
        raise ValueError(f"should start in {cwd}, which is not a folder")
    words = [command]
    if " " in command and not (shutil.which(command) or (cwd / command).exists()):
        # A whole command line. On Windows a backslash is part of a path, and escapes nothing.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    env = {key: value for key, value in os.environ.items() if _NETWORK_VARIABLES.fullmatch(key)}
    env |= {name: value for name in entry.env_vars if (value := read_settings().get(name))}
    if entry.env_file:
        if not (env_file := folder / os.path.expanduser(entry.env_file)).is_file():
            raise ValueError(f"needs the file {env_file}")
        saved = dotenv_values(env_file, encoding="utf-8-sig")
        env |= {key: value or "" for key, value in saved.items()}
    env |= {k: v if isinstance(v, str) else json.dumps(v) for k, v in entry.env.items()}
    args = [*words[1:], *entry.args]
    return {"transport": "stdio", "command": words[0], "args": args, "env": env, "cwd": cwd}
