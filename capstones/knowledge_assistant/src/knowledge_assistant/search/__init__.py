"""From passages to an index, and from a question to evidence."""
