import pytest


@pytest.fixture
def host(core):
    host = core.host()
    for name in "cup", "other":
        host.ask("create_tournament", tournament=name, format="swiss")
    return host
