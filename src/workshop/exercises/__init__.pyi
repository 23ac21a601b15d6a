from .checks.kit import NotStarted as NotStarted
from .checks.kit import WatchedModel as WatchedModel
from .checks.kit import Wrong as Wrong
from .checks.kit import checks as checks
from .checks.kit import require as require
from .checks.kit import require_equal as require_equal
from .checks.kit import require_type as require_type
