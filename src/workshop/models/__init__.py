"""Chat models: the practice model, scripted replies and real providers."""
