"""One file of checks and hints for each module."""
