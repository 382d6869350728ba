import pytest

from tests.server.conftest import core, sqlite_core, start_core

from .plain_bot import PlainBot

__all__ = ["core", "sqlite_core", "start_core"]


@pytest.fixture
def start_bots():
    bots = []

    def start(server, count):
        bots.extend(PlainBot(server.port, f"bot{number}") for number in range(count))
        return bots

    yield start
    for bot in bots:
        bot.stopped = True
