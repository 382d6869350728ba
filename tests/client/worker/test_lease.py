import hashlib
from types import SimpleNamespace

import pytest

from sttt_client.errors import Refused
from sttt_client.worker import lease as leases
from sttt_client.worker.cache import BuildCache
from sttt_protocol import messages as m


class LateLink:
    """Refuses a renewal, which the last report may have overtaken."""

    def __init__(self, overtaken):
        self.lease, self._overtaken = leases.Lease(self, "key"), overtaken

    async def ask(self, message, reply_type):
        self.lease.ending = self._overtaken
        raise Refused("not_found", "that lease has ended")


async def test_work_that_was_reported_is_not_said_to_be_taken_back(monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_SECONDS", 0)
    await LateLink(overtaken=True).lease.keep()
    with pytest.raises(Refused):
        await LateLink(overtaken=False).lease.keep()


async def test_a_file_is_built_once_whether_or_not_its_dialect_is_given(tmp_path):
    builds = []

    async def fetch(bot):
        return b"source"

    async def build(*arguments):
        builds.append(arguments)
        return SimpleNamespace(speaks="riddles")

    cache, sha256 = BuildCache(SimpleNamespace(build=build), tmp_path), hashlib.sha256(b"source")
    for speaks in None, None, "riddles":
        bot = m.HandedIn(file=1, file_name="bot.c", sha256=sha256.hexdigest(), speaks=speaks)
        await cache.get(SimpleNamespace(fetch=fetch), bot)
    assert len(builds) == 1


def test_long_outputs_make_room_and_short_ones_stay_whole():
    clipped = leases.clip_all(["short", *["é" * 499 + "!"] * 40])
    assert clipped[0] == "short" and all(text.startswith("...é") for text in clipped[1:])
    assert clipped[1].endswith("!") and 11_800 < len("".join(clipped).encode()) < 12_200
    assert leases.clip_all(["a" * 1000, ""]) == ["a" * 1000, ""]
