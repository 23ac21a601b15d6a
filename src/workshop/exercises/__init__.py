"""What runs in a learner's kernel: checks, hints and results. The names here are for writing checks."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
