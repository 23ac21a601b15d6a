"""A local analyst with a code agent and a knowledge graph."""

import workshop  # noqa: F401  (it forwards this package's old module names)
