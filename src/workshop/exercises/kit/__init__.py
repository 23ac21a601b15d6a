"""What the checks of several modules are written with."""
