import pytest

from workshop.classroom.serving import serving_board
from workshop.classroom.tracks import current_track
from workshop.processes.ports import available_port


@pytest.fixture
def board():
    with serving_board(current_track("three-hours"), port=available_port()) as addresses:
        yield addresses
