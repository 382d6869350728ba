"""A real server, whose files may grow no further."""

import pytest

from tests.support.server import wait_until
from tests.support.wire import Wire

resource = pytest.importorskip("resource")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="prlimit needs Linux")
def test_the_host_can_look_while_the_disk_is_full(server):
    def host():
        return Wire(server.port).hello(admin_token=server.admin_token)

    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    before, _ann = host(), Wire(server.port).hello("ann")
    limit_files((server.data / "sttt.db-wal").stat().st_size)
    during = host()
    assert "ann" in server.sttt("admin", "online").stdout
    for client in before, during:
        assert "room" in client.ask("set_guests", open=False)["message"]
        for _ in range(40):  # more than a burst
            assert client.ask("get_switches")["guests"]
    assert Wire(server.port).hello().ask("get_switches")["code"] == "forbidden"
    assert Wire(server.port).ask("hello", versions=[1], admin_token="no")["code"] == "bad_token"

    limit_files(resource.RLIM_INFINITY)
    during.expect("error", code="shutting_down")
    wait_until(lambda: before.ask("set_guests", open=False)["type"] == "ok")
