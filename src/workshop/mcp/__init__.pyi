from .raw_stdio import exchange as exchange
from .session import PersistentSession as PersistentSession
from .session import hold as hold
from .session import release_all as release_all
from .session import stdio as stdio
from .third_party import load_server_file as load_server_file
