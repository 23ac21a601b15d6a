"""The names that lessons import: models, processes, views and checks."""

import sys

import lazy_loader

from workshop import patches

# The names are listed in __init__.pyi. Every server process imports this package, so each name
# is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "mcp.server.fastmcp" in sys.modules:  # a server script that was started by hand
    patches.stop_fastmcp_reading_env_file()
