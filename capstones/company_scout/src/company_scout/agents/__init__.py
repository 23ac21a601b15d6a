"""The coordinator and its specialists, each behind its own A2A card."""
