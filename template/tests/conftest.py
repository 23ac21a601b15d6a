import pytest

from support_desk.app import running
from support_desk.settings import Settings
from support_desk.testing import FakeModel


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def start(tmp_path):
    """`async with start(*calls) as desk` runs the whole desk on a model that makes these calls."""
    return lambda *calls: running(FakeModel(calls=list(calls)), Settings(data=tmp_path))
