"""How strong the house bots are: each level against the one below, and one against OpenSpiel.

\b
    python -m bench.strength    # everything, in about two hours of one core
    python -m bench.strength master:strong --games 400 --rules classic --jobs 16
    python -m bench.strength master:master --second-from 031e6f0    # against release 2's
    python -m bench.strength master:master --empty-board    # counts repeated games
    python -m bench.strength ladder --games 1000    # house:2 against house:1, and so on up

Each job plays one game at a time. Each balanced opening is played twice, with sides swapped, but a
numbered level plays from the empty board, as it does against people. No game is lost on time: each
side's mean time and its moves past the clock are reported instead.
"""

import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from itertools import pairwise
from math import log
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from types import ModuleType
from typing import Any

import click

from sttt_client.engine import house_bot
from sttt_client.local.match.statistics import Estimate, estimate
from sttt_client.turn import BotFunction, Turn, make_turn
from sttt_protocol import Clock, Position, Rules
from sttt_protocol.levels import LEVELS, NUMBERED_LEVELS
from sttt_protocol.openings import balanced_openings
from sttt_protocol.referee import LAG_ALLOWANCE_MS
from sttt_protocol.rules import RULE_SETS, SIDES

PAIRINGS = ("master:strong", "strong:openspiel", "strong:medium", "medium:easy", "easy:random")
LADDER = tuple(f"{above}:{below}" for below, above in pairwise(NUMBERED_LEVELS))


def openspiel_bot(move_ms: int, seed: int) -> BotFunction:
    """OpenSpiel's C++ MCTSBot with its solver on, stopped only by the time or by a proof."""
    import pyspiel

    game = pyspiel.load_game("ultimate_tic_tac_toe")
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2**0.5,
        max_simulations=10**9,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=move_ms / 1000,
    )

    def choose_move(turn: Turn) -> int:
        # To OpenSpiel a free move is two actions: the board, then the cell.
        state, position = game.new_initial_state(), Position("classic")
        for move in turn.moves:
            if position.target is None:
                state.apply_action(move // 9)
            state.apply_action(move % 9)
            position = position.play(move)
        root = bot.mcts_search(state)
        best = root.best_child()
        if position.target is not None:
            return int(position.target * 9 + best.action)
        # One search chooses both, so a free move too gets the whole time and no more.
        cell = best.best_child().action if best.children else bot.step(state.child(best.action))
        return int(best.action * 9 + cell)

    return choose_move


def earlier_bot(client: Path, level: str, seed: int) -> BotFunction:
    """A house bot from another commit's `sttt_client` folder, imported under another name."""
    sys.modules.setdefault("earlier", ModuleType("earlier")).__path__ = [str(client)]
    bot: BotFunction = import_module("earlier.engine").house_bot(level, seed)
    return bot


def unpack_client(commit: str, folder: Path) -> Path:
    archive = subprocess.run(
        ["git", "archive", "--end-of-options", commit, "client"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
    )
    if archive.returncode:
        raise click.BadParameter(archive.stderr.decode(), param_hint="--second-from")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "client" / "sttt_client"


@dataclass(frozen=True)
class Pairing:
    names: list[str]
    rules: Rules
    move_ms: int
    empty_board: bool
    second_client: Path | None

    def bot(self, number: int, seed: int) -> BotFunction:
        name = self.names[number]
        if name == "openspiel":
            return openspiel_bot(self.move_ms, seed)
        if number == 1 and self.second_client:
            return earlier_bot(self.second_client, name, 2 * seed + number)
        return house_bot(name, 2 * seed + number)


@dataclass
class Times:
    wall_ms: list[float] = field(default_factory=list)
    cpu_ms: list[float] = field(default_factory=list)

    def timed_move(self, bot: BotFunction, turn: Turn) -> int:
        wall, cpu = perf_counter(), process_time()
        move = bot(turn)
        self.wall_ms.append((perf_counter() - wall) * 1000)
        self.cpu_ms.append((process_time() - cpu) * 1000)
        return move


def time_used(parts: list[Times], move_ms: int) -> dict[str, float]:
    wall_ms = [ms for part in parts for ms in part.wall_ms]
    return {
        "moves": len(wall_ms),
        "mean_ms": fmean(wall_ms),
        "median_ms": median(wall_ms),
        "mean_cpu_ms": fmean(ms for part in parts for ms in part.cpu_ms),
        "longest_ms": max(wall_ms),
        "past_clock_and_lag": sum(ms > move_ms + LAG_ALLOWANCE_MS for ms in wall_ms),
    }


def play_pair(pairing: Pairing, seed: int) -> tuple[list[int], list[Times], list[bytes]]:
    """The first bot's half points in two games, the times of both, and the games' moves."""
    openings = [()] if pairing.empty_board else balanced_openings()
    rules, move_ms, clock = pairing.rules, pairing.move_ms, Clock(move_ms=pairing.move_ms)
    points, times, games = [], [Times(), Times()], []
    for first_side in SIDES:
        bots = [pairing.bot(number, seed) for number in range(2)]
        moves = list(openings[seed % len(openings)])
        position = Position.from_moves(moves, rules)
        while not position.outcome:
            mover, turn = (
                position.side != first_side,
                make_turn("", position, moves, clock, move_ms),
            )
            moves.append(times[mover].timed_move(bots[mover], turn))
            position = position.play(moves[-1])
        points.append({first_side: 2, "draw": 1}.get(position.outcome.result, 0))
        games.append(bytes(moves))
    return points, times, games


def measure(pool: Executor, pairing: Pairing, seeds: range) -> dict[str, Any]:
    playing, names = pool.map(partial(play_pair, pairing), seeds), pairing.names
    with click.progressbar(playing, len(seeds), ":".join(names), file=sys.stderr) as progress:
        pairs = list(progress)
    games = Counter(game for points, _, _ in pairs for game in points)
    pair_counts = [sum(sum(points) == total for points, _, _ in pairs) for total in range(5)]
    found = estimate(pair_counts)
    return {
        "players": names,
        "rules": pairing.rules,
        "wins": games[2],
        "draws": games[1],
        "losses": games[0],
        "pairs": pair_counts,
        "repeats": games.total() - len({moves for _, _, both in pairs for moves in both}),
        "score": found.score,
        "score_error": score_error(found),
        "elo": found.elo,
        "elo_error": found.elo_error,
        "time": [time_used([times[n] for _, times, _ in pairs], pairing.move_ms) for n in range(2)],
    }


def score_error(found: Estimate) -> float:
    """Half of the 95 % interval, from the slope of the Elo curve."""
    score = 1 / (1 + 10 ** (-found.elo / 400))
    return found.elo_error * score * (1 - score) * log(10) / 400


def describe(result: dict[str, Any]) -> str:
    lines = [
        "{players[0]} against {players[1]}, {rules}: +{wins} ={draws} -{losses}, "
        "score {score:.1%} ± {score_error:.1%}, Elo {elo:+.0f} ± {elo_error:.0f}, "
        "{repeats} repeats".format(**result)
    ]
    for name, used in zip(result["players"], result["time"], strict=True):
        lines.append(
            "  {name:9} ms a move: mean {mean_ms:.1f} (CPU {mean_cpu_ms:.1f}), median "
            "{median_ms:.1f}, longest {longest_ms:.0f}; {past_clock_and_lag} of {moves} "
            "past the clock and the lag allowance".format(name=name, **used)
        )
    return "\n".join(lines)


@click.command(help=__doc__)
@click.argument("pairings", nargs=-1)
@click.option("--games", default=200, type=click.IntRange(min=2), show_default=True)
@click.option("--move-ms", default=100, type=click.IntRange(min=1), show_default=True)
@click.option(
    "--rules",
    "rule_sets",
    multiple=True,
    type=click.Choice(RULE_SETS),
    help="By default all three for master, classic for OpenSpiel, and otherwise standard.",
)
@click.option("--second-from", metavar="COMMIT", help="Take each second bot from this commit.")
@click.option("--empty-board", is_flag=True, help="Play no opening for the bots.")
@click.option("--jobs", default=1, type=click.IntRange(min=1), show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each pairing.")
def main(
    pairings: tuple[str, ...],
    games: int,
    move_ms: int,
    rule_sets: tuple[Rules, ...],
    second_from: str | None,
    empty_board: bool,
    jobs: int,
    seed: int,
    as_json: bool,
) -> None:
    known = (*LEVELS, "openspiel")
    matches = [
        pairing.split(":")
        for word in pairings or (*PAIRINGS, "ladder")
        for pairing in (LADDER if word == "ladder" else [word])
    ]
    levels = {name.partition("@")[0] for names in matches for name in names}
    if any(len(names) != 2 for names in matches) or not levels <= set(known):
        raise click.UsageError(f"a pairing is `ladder` or A:B, each one of {', '.join(known)}")
    with TemporaryDirectory() as folder, ProcessPoolExecutor(jobs) as pool:
        client = unpack_client(second_from, Path(folder)) if second_from else None
        for names in matches:
            from_empty = empty_board or bool(set(names) & set(NUMBERED_LEVELS))
            usual = RULE_SETS if "master" in names else RULE_SETS[:1]
            for rules in ("classic",) if "openspiel" in names else rule_sets or usual:
                pairing = Pairing(names, rules, move_ms, from_empty, client)
                result = measure(pool, pairing, range(seed, seed + games // 2))
                click.echo(json.dumps(result) if as_json else describe(result))


if __name__ == "__main__":
    main()
