from .kit.checks import NotStarted as NotStarted
from .kit.checks import WatchedModel as WatchedModel
from .kit.checks import Wrong as Wrong
from .kit.checks import checks as checks
from .kit.checks import require as require
from .kit.checks import require_equal as require_equal
from .kit.checks import require_type as require_type
