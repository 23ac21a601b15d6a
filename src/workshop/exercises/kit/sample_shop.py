"""A database of the shop's sample data, for one check."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support_desk.database import Database
from support_desk.shop import data


@contextmanager
def sample_shop() -> Iterator[Database]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        data.reset(db := Database(Path(folder, "shop.db")))
        try:
            yield db
        finally:
            db.engine.dispose()
