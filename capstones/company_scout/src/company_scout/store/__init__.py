"""The SQLite catalogue, and the graph that is drawn from it."""
