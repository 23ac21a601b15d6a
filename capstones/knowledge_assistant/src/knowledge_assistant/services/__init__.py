"""Slack, GitHub and the outbox: all that reaches beyond this machine, or stands in for it."""
