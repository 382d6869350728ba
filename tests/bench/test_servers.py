"""The comparison of servers runs, and its search is right. No figure is judged here."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.docs import need

if sys.platform != "linux":
    pytest.skip("the benchmarks need Linux", allow_module_level=True)

from bench.harness.capacity import SIZES, holds, search
from bench.harness.load import Tally


def bench(*arguments, **options):
    command = [sys.executable, "-m", "bench.servers", *arguments]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, **options)


@pytest.mark.parametrize("first", [SIZES[0], 800, SIZES[-1]])
@pytest.mark.parametrize("stride", [1, 2])
def test_the_search_finds_any_limit_and_tries_no_size_twice(first, stride):
    for limit in [0, *SIZES]:
        tried = []

        def passes(games, limit=limit, tried=tried):
            tried.append(games)
            return games <= limit

        assert search(passes, first, stride) == limit
        assert len(set(tried)) == len(tried) <= 12


@pytest.mark.parametrize(
    ("p99_ms", "moves", "held"), [(9.9, 9500, True), (10.1, 9500, False), (1, 8000, False)]
)
def test_games_are_held_only_if_moves_are_prompt_and_nearly_all_played(p99_ms, moves, held):
    tally = Tally(1, 0.1, moves, games=160, p50_us=100, p99_us=p99_ms * 1000, worst_us=20_000)
    assert holds(tally, games=1000, think_ms=100) == held


def test_whole_games_are_played_through_each_server():
    for program in "cc", "redis-server":
        need(program)
    done = bench(
        *("--load", "saturated", "--games", "2", "--runs", "1", "--warm-up", "0"),
        *("--seconds", "1", "--server", "ours", "--server", "relay", "--server", "redis"),
    )
    assert done.returncode == 0, done.stderr
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if "|" in line]
    ended = rows[0].index("Games ended a second")
    playing = [row[0] for row in rows[2:5] if float(row[ended].replace(",", ""))]
    assert playing == ["ours", "relay", "redis"]
    assert [row[0] for row in rows[7:]] == ["relay", "redis"]  # our ratios to them


def test_a_missing_rival_is_named_before_anything_runs(tmp_path):
    done = bench("--server", "ours", "--server", "redis", env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs `redis-server`" in done.stderr
