"""Reading an `mcpServers` file."""

import json
import os
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from support_desk.middleware import reason
from support_desk.settings import SetupError


class ServerEntry(BaseModel):
    # A field that we would ignore may be another program's way to switch a server or a tool off.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    type: Literal["", "stdio", "http", "streamable-http", "sse"] = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False


class _ServerFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    mcpServers: dict[str, ServerEntry]


def read_server_file(path: Path) -> dict[str, ServerEntry]:
    """The servers that are switched on. `${NAME}` stands for that environment variable."""

    def variable(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise SetupError(f"{path} needs the environment variable {found[1]}.")
        return json.dumps(os.environ[found[1]])[1:-1]

    try:
        listed = _ServerFile.model_validate(json.loads(path.read_bytes())).mcpServers
    except ValidationError as error:
        raise SetupError(f"{path} has a field that the desk cannot use. {reason(error)}") from None
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} cannot be read as JSON: {reason(error)}") from None
    return {
        name: ServerEntry.model_validate_json(
            re.sub(r"\$\{(?:env:)?(\w+)\}", variable, entry.model_dump_json())
        )
        for name, entry in listed.items()
        if not entry.disabled
    }
