"""What the parts of a worker share: its plan, a lease, and its words."""

import time
from dataclasses import dataclass

import trio

from sttt_protocol import messages as m
from sttt_protocol.messages.workers import LEASE_MS, MOST_WORDS

from ..errors import ClientError, Refused
from ..sdk.address import Server
from ..submissions.link import Link
from .settings import Settings

_RENEW_SECONDS = LEASE_MS / 1000 / 5


@dataclass(frozen=True)
class CorePlan:
    server: Server
    token: str
    machine: str
    core: int
    settings: Settings


class Unable(ClientError):
    """This worker cannot run a bot that another could, so its games are left to others."""

    def __init__(self, bot: m.Contestant, why: object) -> None:
        super().__init__(f"cannot run {bot.name}: {why}")
        self.bot = bot
        self.why = why


@dataclass
class Lease:
    """Every request raises Refused, with `not_found`, once the lease has ended."""

    link: Link
    key: str
    ending: bool = False  # its last report is on its way

    async def keep(self) -> None:
        """By real time: trio's can stand still."""
        renewed_at = time.monotonic()
        while not self.ending:
            if time.monotonic() - renewed_at >= _RENEW_SECONDS:
                renewed_at = time.monotonic()
                try:
                    await self.link.ask(m.RenewLease(lease=self.key), m.Ok)
                except Refused:
                    if not self.ending:  # else the last report overtook it, as after an outage
                        raise
            await trio.sleep(0.25)

    async def fetch(self, bot: m.HandedIn) -> bytes:
        return await self.link.download(
            lambda start: m.GetLeasedFile(lease=self.key, file=bot.file, start=start)
        )

    async def end_with(self, report: m.Request) -> None:
        self.ending = True
        await self.link.ask(report, m.Ok)


def clip(text: str) -> str:
    """Short enough, in bytes, for five to fit in a frame."""
    return text.encode(errors="replace")[:MOST_WORDS].decode(errors="ignore")


def clip_all(texts: list[str]) -> list[str]:
    """As `clip`, for all of them together. The longest lose their beginnings."""
    encoded = [text.encode(errors="replace") for text in texts]
    room = most = MOST_WORDS
    for done, size in enumerate(sorted(map(len, encoded))):
        most = room // (len(encoded) - done)
        if size > most:
            break
        room -= size
    return [
        "..." * (len(data) > most) + data[max(0, len(data) - most) :].decode(errors="ignore")
        for data in encoded
    ]
