"""From a page's text to facts, by rules or by an LLM."""
