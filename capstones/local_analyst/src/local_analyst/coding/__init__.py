"""The code agent: it writes pandas code, waits for approval, and runs it in another process."""
