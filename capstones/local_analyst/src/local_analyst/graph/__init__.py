"""The knowledge graph: articles, authors and topics, and an agent that may only read them."""
