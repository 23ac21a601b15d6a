"""The code of the lab "Learn from failures": its conversations, their runs, and our labels."""
