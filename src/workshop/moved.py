"""Names in a learner's files from the first release."""

EXERCISES = {"door.py": "executor.py"}

BLANK_SCRIPTS = {
    "2bc9f96e5b0b",  # math_server.py
    "127e1b72a3e2",  # text_server.py
    "cc4ad037c4f2",  # notes_server.py
    "7f10016602bc",  # guide_server.py
    "4faf0cd8ecb6",  # door.py
    "81531199a5d5",  # text_agent.py
    "450b4f63f2db",  # orchestrator.py
    "41aa21f6c8d4",  # my_specialist.py
}
"""Digests of the unsolved scripts as released, which still count as not started."""
