"""A support desk: a front desk, A2A specialists with MCP tools, and staff who approve.

All that is particular to the bike shop is in `shop/`. To follow one message, read `web.py`,
`worker.py`, `front_desk.py`, `shop/form.py`, `delegation.py`, `specialist.py`, `shop/refunds.py`,
then `receipts.py`.
"""

import os

# Read when the A2A SDK is imported. Its own tracing adds some fifty spans to each task.
os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
