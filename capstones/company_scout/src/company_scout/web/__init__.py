"""The page and its API: an A2A client of the coordinator."""
