from . import spans as spans
from .collect import Step as Step
from .collect import Trace as Trace
from .collect import trace as trace
from .tool_spans import mcp_text as mcp_text
