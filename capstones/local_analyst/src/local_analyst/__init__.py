"""A local analyst with a code agent and a knowledge graph."""
