"""From a file as somebody saved it to a typed table, its profile and its charts. No model."""
