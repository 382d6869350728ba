import pytest

from tests.support.sandbox import need_sandbox

pytest.importorskip("fcntl", reason="the sandbox needs Linux")

collect_ignore = ["projects"]  # as students hand them in, with tests of their own


@pytest.fixture(autouse=True)
def sandbox():
    need_sandbox()
