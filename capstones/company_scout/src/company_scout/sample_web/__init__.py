"""A small invented web, served on loopback. No agent or source imports this package."""
