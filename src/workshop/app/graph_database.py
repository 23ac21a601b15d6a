"""Loading Ladybug, the embedded graph database that two capstones use."""

import threading

from workshop.errors import WorkshopError

_lock = threading.Lock()


def load_ladybug() -> None:
    """Call this before opening a database. Ladybug loads on first use, which fails in two threads."""
    import ladybug

    with _lock:
        try:
            ladybug.Database.get_version()
        except (RuntimeError, OSError) as error:
            raise WorkshopError(
                "The graph database, Ladybug, did not load. It needs OpenSSL 3: run "
                "`brew install openssl@3` on a Mac, or `choco install openssl.light` on Windows."
            ) from error
