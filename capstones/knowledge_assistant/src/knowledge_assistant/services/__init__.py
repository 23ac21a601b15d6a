"""Slack, GitHub, and the local outbox that is used when they have no token."""
