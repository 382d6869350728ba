"""The search for the most paced games that a server plays promptly."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from . import trial
from .load import Tally
from .report import Report, spread
from .trial import Setup, Timing

P99_MS = 10
# Players who wait for a new game make no moves, so a slow lobby would pass for a quick server.
LEAST_SHARE_OF_MOVES = 0.9
# The numbers of games that are tried. Each is about 9 % more than the one before.
SIZES = [int(round(100 * 2 ** (step / 8), -1)) for step in range(53)]
FIRST_SIZE, FIRST_STRIDE = 800, 2


@dataclass(frozen=True)
class Capacity:
    games: int  # 0 if even the smallest size was too much
    generator_share: float  # of a core, the most at this size or the next


def holds(tally: Tally, games: int, think_ms: int) -> bool:
    moves_due = games * tally.seconds * 1000 / think_ms
    return tally.p99_us < P99_MS * 1000 and tally.moves >= LEAST_SHARE_OF_MOVES * moves_due


def search(passes: Callable[[int], bool], first: int, stride: int) -> int:
    """A size that passes while the next one fails, or 0.

    It strides through `SIZES` from `first` until it has seen both outcomes, and then bisects.
    """
    passed, failed, index = -1, len(SIZES), SIZES.index(first)
    while failed - passed > 1:
        if passes(SIZES[index]):
            passed = index
        else:
            failed = index
        if failed == len(SIZES):
            index = min(passed + stride, failed - 1)
        elif passed < 0:
            index = max(failed - stride, 0)
        else:
            index = (passed + failed) // 2
        stride *= 2
    return SIZES[passed] if passed >= 0 else 0


def _measure(name: str, setup: Setup, timing: Timing, earlier: Sequence[Capacity]) -> Capacity:
    tallies: dict[int, Tally] = {}

    def passes(games: int) -> bool:
        tallies[games] = trial.run(name, replace(setup, games=games), timing).tally
        return holds(tallies[games], games, setup.think_ms)

    # Starting from the last answer saves trials. Both sides of the new one are still measured.
    if earlier:
        most = search(passes, earlier[-1].games or SIZES[0], 1)
    else:
        most = search(passes, FIRST_SIZE, FIRST_STRIDE)
    deciding = sorted(games for games in tallies if games >= most)[:2]
    return Capacity(most, max(tallies[games].generator_share for games in deciding))


def alternate(setups: Mapping[str, Setup], timing: Timing) -> dict[str, list[Capacity]]:
    found: dict[str, list[Capacity]] = {name: [] for name in setups}
    for _ in range(timing.runs):
        for name, setup in setups.items():
            found[name].append(_measure(name, setup, timing, found[name]))
    return found


def tabulate(report: Report, found: Mapping[str, Sequence[Capacity]], timing: Timing) -> None:
    def row(name: str, runs: Sequence[Capacity]) -> tuple[str, str, str]:
        held_back = any(run.generator_share > trial.BUSY_GENERATOR for run in runs)
        games = ("at least " if held_back else "") + spread(run.games for run in runs)
        return name, games, spread(100 * run.generator_share for run in runs)

    report.table(
        f"The most paced games at which p99 stays under {P99_MS} ms, and at least "
        f"{100 * LEAST_SHARE_OF_MOVES:g} % of the moves due are played. Median (least to most) of "
        f"{timing.runs} searches in steps of 9 %, with a fresh server for each trial of at least "
        f'{timing.seconds:g} s. "At least" marks where the load generator may have been the limit.',
        ("", "Games", "Generator, % of a core"),
        (row(name, runs) for name, runs in found.items()),
    )
