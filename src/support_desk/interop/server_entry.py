"""How to connect to one entry of a server file, and which of its tools to use."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dotenv import dotenv_values
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from support_desk.interop import InteropError
from support_desk.interop.variables import Variables

_NETWORK_VARIABLES = re.compile(
    r"(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|NPM_CONFIG_(REGISTRY|CACHE)"
    r"|UV_(INDEX_URL|DEFAULT_INDEX|CACHE_DIR|NATIVE_TLS)",
    re.I,
)
"""What `npx` and `uvx` need to download a server on a company's network."""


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


def listed_server(
    name: str,
    written: Any,
    path: Path,
    setting: Callable[[str], str | None] = os.getenv,
    folder: Path = Path(),
) -> ListedServer:
    """One entry of the file at `path`. `setting` gives the value of a variable.

    Its command starts in `folder`, unless the file is an editor's.
    """
    variables = Variables(setting, _editors_folder(path.absolute()) or folder.absolute())
    # In other hosts' files, a $NAME among the arguments is meant for a shell.
    written = variables.with_braces(
        written, None if path.parent.name == ".gemini" else ("env", "headers")
    )
    try:
        entry = _Entry.model_validate(variables.expanded(written))
        connection = _http(entry, variables) if entry.url else _stdio(entry, variables)
    except ValidationError as error:
        first = error.errors()[0]
        field = f'"{first["loc"][0]}"' if first["loc"] else "entry"
        problem = first["msg"] if first["loc"] else "It should be an object"
        raise InteropError(f"The MCP server {name!r} has a bad {field}. {problem}.") from None
    except ValueError as error:
        raise InteropError(f"The MCP server {name!r} {error}.") from None
    return ListedServer(connection, entry.included, entry.excluded)


def _editors_folder(path: Path) -> Path | None:
    """An editor starts the servers of a project's file in that project's folder.

    A file for all projects, as in ~/.cursor, means whichever is open: here, the current folder.
    """
    if path.parent.name in (".vscode", ".cursor", ".zed", ".gemini"):
        project = path.parent.parent
    elif path.name == ".mcp.json":
        project = path.parent
    else:
        return None
    return Path.cwd() if project.resolve() == Path.home().resolve() else project


def _http(entry: _Entry, variables: Variables) -> dict[str, Any]:
    older = entry.type == "sse" or not entry.type and re.search(r"/sse/?(\?|$)", entry.url)
    transport = "sse" if older else "streamable_http"
    headers = entry.headers | {
        key: variables.required(name) for key, name in entry.env_http_headers.items()
    }
    if entry.bearer_token_env_var:
        headers["Authorization"] = f"Bearer {variables.required(entry.bearer_token_env_var)}"
    return {"transport": transport, "url": entry.url.strip(), "headers": headers}


def _stdio(entry: _Entry, variables: Variables) -> dict[str, Any]:
    if not (command := os.path.expanduser(entry.command.strip())):
        raise ValueError('has neither a "command" nor a "url"')
    values = [*entry.args, *map(str, entry.env.values())]
    paths = [command, entry.cwd, *(value for value in values if re.match(r"[A-Za-z]:", value))]
    if re.search(r"[\b\f\n\r\t]", "".join(paths)):  # what JSON makes of C:\temp
        raise ValueError("has a control character in a path. In JSON, double each backslash")
    cwd = variables.folder / os.path.expanduser(entry.cwd)
    if not cwd.is_dir():
        raise ValueError(f"should start in {cwd}, which is not a folder")
    words = [command]
    if " " in command and not (shutil.which(command) or (cwd / command).exists()):
        # A whole command line. On Windows a backslash is part of a path, and escapes nothing.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    env = {key: value for key, value in os.environ.items() if _NETWORK_VARIABLES.fullmatch(key)}
    env |= {name: value for name in entry.env_vars if (value := variables.get(name))}
    if entry.env_file:
        if not (env_file := variables.folder / os.path.expanduser(entry.env_file)).is_file():
            raise ValueError(f"needs the file {env_file}")
        saved = dotenv_values(env_file, encoding="utf-8-sig")
        env |= {key: value or "" for key, value in saved.items()}
    env |= {k: v if isinstance(v, str) else json.dumps(v) for k, v in entry.env.items()}
    args = [*words[1:], *entry.args]
    return {"transport": "stdio", "command": words[0], "args": args, "env": env, "cwd": cwd}
