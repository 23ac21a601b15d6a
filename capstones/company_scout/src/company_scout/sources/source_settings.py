"""A source's own table of team.toml, which the research agent passes in its environment."""

import json
import os
from typing import Any

SETTINGS_VARIABLE = "SCOUT_SOURCE_SETTINGS"


def source_settings() -> dict[str, Any]:
    return json.loads(os.environ.get(SETTINGS_VARIABLE, "{}"))
