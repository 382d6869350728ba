"""What `sttt match` costs: two instant uabc bots, against a bare loop over the same pipes.

    python -m bench.match [--games N] [--runs N] [--bot COMMAND]

Both play one game at a time, and runs alternate. The match is timed whole, start-up included.
Exits 1 if a target is missed.
"""

import itertools
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from sttt_protocol import Position

INSTANT_BOT = shlex.join([sys.executable, str(Path(__file__).with_name("instant_bot.py"))])
TEXTS = ["{},{};{},{}".format(*digits) for digits in itertools.product(range(3), repeat=4)]
MOVES = {text: move for move, text in enumerate(TEXTS)}
CLOCK_MS = 100
LEAST_RATIO = 0.1
MOST_CHARGED_MS = CLOCK_MS / 100


def bare_loop(bot: str, games: int) -> float:
    """Games a second with blocking pipes: no clocks, no checks and no record."""
    pipe = subprocess.PIPE
    bots = [subprocess.Popen(shlex.split(bot), stdin=pipe, stdout=pipe) for _ in range(2)]
    pipes = [(b.stdin.fileno(), b.stdout.fileno()) for b in bots if b.stdin and b.stdout]
    started = time.perf_counter()
    for _ in range(games):
        pipes.reverse()
        for stdin, _ in pipes:
            os.write(stdin, b"init\n")
        position, question = Position("classic"), "move\n"
        while not position.outcome:
            stdin, stdout = pipes[position.ply & 1]
            os.write(stdin, question.encode())
            move = MOVES[os.read(stdout, 100)[5:-1].decode()]
            position = position.play_unchecked(move)
            question = f"opponent {TEXTS[move]}\n"
    seconds = time.perf_counter() - started
    for process in bots:
        process.communicate()
    return games / seconds


def real_match(bot: str, games: int) -> tuple[float, list[int]]:
    """Games a second, and the milliseconds charged for each move."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "sttt_client.cli", "match", f"uabc:{bot}", f"uabc:{bot}"]
        command += ["--rules", "classic", "--clock", f"{CLOCK_MS}ms/move", "--games", str(games)]
        started = time.perf_counter()
        subprocess.run([*command, "-j", "1", "--out", folder], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        lines = Path(folder, "games.jsonl").read_text().splitlines()
    return len(lines) / seconds, [ms for line in lines for ms in json.loads(line)["spent_ms"]]


def spread(rates: list[float]) -> str:
    return f"{statistics.median(rates):.0f} games/s ({min(rates):.0f} to {max(rates):.0f})"


@click.command(help=__doc__)
@click.option("--games", default=1000, type=click.IntRange(1))
@click.option("--runs", default=3, type=click.IntRange(1))
@click.option("--bot", default=INSTANT_BOT, help="Another instant uabc bot that prints no log.")
def main(games: int, runs: int, bot: str) -> None:
    bare_rates, match_rates, charged = [], [], []
    for _ in range(runs):
        bare_rates.append(bare_loop(bot, games))
        rate, spent = real_match(bot, games)
        match_rates.append(rate)
        charged += spent
    ratio = statistics.median(match_rates) / statistics.median(bare_rates)
    median = statistics.median(charged)
    print(f"bare loop   {spread(bare_rates)}")
    print(f"sttt match  {spread(match_rates)}")
    print(f"ratio       {ratio:.2f} (target: at least {LEAST_RATIO})")
    print(
        f"charged     median {median:g} ms (target: under {MOST_CHARGED_MS:g}), "
        f"mean {statistics.mean(charged):.2f} ms, most {max(charged)} ms"
    )
    sys.exit(ratio < LEAST_RATIO or median >= MOST_CHARGED_MS)


if __name__ == "__main__":
    main()
