"""The seeded games, and the load generator in bench/load that plays them."""

import atexit
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import click
import msgspec

from sttt_protocol import Position

from . import machine
from .processes import BENCH, PATIENCE_SECONDS, Child, child, need, scratch

SCRIPTS = 1000
LONGEST_GAME = 81
# A server that batches answers in waves, of up to a move for each game. A run must span many.
WARM_UP_WAVES, MEASURED_WAVES = 4, 25


@cache
def scripts() -> list[list[int]]:
    """Whole random games under the standard rules, always the same ones."""
    chance = random.Random(1)
    games = []
    for _ in range(SCRIPTS):
        position, moves = Position(), []
        while not position.outcome:
            moves.append(chance.choice(position.legal))
            position = position.play_unchecked(moves[-1])
        games.append(moves)
    return games


@cache
def _generator(tls: bool) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="sttt-bench-"))
    atexit.register(shutil.rmtree, folder)
    sources = map(str, sorted((BENCH / "load").glob("*.c")))
    flags = ["-O2", "-lm", *(["-DWITH_TLS", "-lssl", "-lcrypto"] if tls else [])]
    if subprocess.call([need("cc"), *sources, *flags, "-o", str(folder / "load")]):
        raise click.ClickException("the load generator did not compile")
    return folder / "load"


class Tally(msgspec.Struct, frozen=True):
    """Latency runs from sending a move until the opponent has its turn."""

    seconds: float
    cpu_seconds: float  # the generator's own
    moves: int
    games: int
    p50_us: float
    p99_us: float
    worst_us: float

    @property
    def generator_share(self) -> float:
        """Of a core."""
        return self.cpu_seconds / self.seconds


@dataclass(frozen=True)
class Run:
    tally: Tally
    cpu_seconds: list[float]  # for each meter

    @property
    def us_per_move(self) -> list[float]:
        return [seconds * 1e6 / self.tally.moves for seconds in self.cpu_seconds]


class Load:
    def __init__(self, generator: Child, games: int) -> None:
        self._games = games
        self._generator = generator

    def _send(self, command: bytes) -> None:
        with suppress(BrokenPipeError):  # reading will tell why
            self._generator.stdin.write(command)

    def tally(self) -> Tally:
        """What happened since the last call."""
        self._send(b"?")
        return msgspec.json.decode(self._generator.read_line(), type=Tally)

    def hurry(self, seconds: float) -> None:
        """If games are few, players think less for a while: a JIT compiler needs many moves."""
        self._send(b"!")
        time.sleep(seconds)
        self.tally()

    def _warm_up(self, seconds: float) -> float:
        """Returns the moves a second."""
        self.tally()
        began, moves = time.monotonic(), 0
        time.sleep(seconds)
        while (moves := moves + self.tally().moves) < WARM_UP_WAVES * self._games:
            if time.monotonic() > began + seconds + PATIENCE_SECONDS:
                raise click.ClickException(f"the games have stalled after {moves:,} moves")
            time.sleep(0.1)
        return moves / (time.monotonic() - began)

    def measure(self, warm_up: float, seconds: float, *meters: Callable[[], float]) -> Run:
        """Each meter reads the CPU seconds that something has used so far."""
        rate = self._warm_up(warm_up)
        seconds = max(seconds, min(MEASURED_WAVES * self._games / rate, PATIENCE_SECONDS))
        self.tally()
        before = [meter() for meter in meters]
        time.sleep(seconds)
        tally = self.tally()
        spent = [meter() - start for meter, start in zip(meters, before, strict=True)]
        if not tally.moves:
            raise click.ClickException(f"no move was played in {seconds} s: measure for longer")
        return Run(tally, spent)


@contextmanager
def playing(
    ports: Sequence[int],
    connections: int,
    *,
    games_each: int = 1,
    dialect: str = "ours",
    rooms: bool = False,
    think_ms: int = 0,
    transport: str = "tcp",
    source: str = "127.0.0.1",
    plies: int = LONGEST_GAME,
    pin: bool = True,
) -> Iterator[Load]:
    """Connections take `ports` in turn. A game that reaches `plies` is resigned."""
    with scratch() as folder:
        cut = (bytes(moves[:plies]) for moves in scripts())
        path = folder / "scripts"
        path.write_bytes(b"".join(bytes([len(game)]) + game.ljust(LONGEST_GAME) for game in cut))
        pairing = "rooms" if rooms else "lobby"
        command = [_generator(transport == "tls"), dialect, path, connections, games_each]
        command += [pairing, think_ms, transport, source, *ports]
        with child(command, machine.split_cores(pin)[1]) as generator:
            generator.read_line()
            yield Load(generator, connections * games_each // 2)
