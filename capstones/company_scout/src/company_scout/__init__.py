"""A company scout: a team of agents on A2A, over sources on MCP."""

import workshop  # noqa: F401  (it forwards this package's old module names)
