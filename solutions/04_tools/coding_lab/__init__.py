"""The small repository, and the invented bugs, that the lab "Your own coding agent" works on."""
