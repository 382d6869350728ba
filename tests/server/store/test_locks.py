"""What jobs lock on PostgreSQL, and how many round trips a batch takes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from msgspec.structs import replace

from sttt_server.services import tournaments, upkeep
from sttt_server.services.tournaments import runner
from sttt_server.store import locks
from tests.support.cup import Cup
from tests.support.games import random_game
from tests.support.wire import play, start_game

ADD = "UPDATE switches SET value = value + 1 WHERE name = ? RETURNING value"


@pytest.fixture
def nodes(start_core, postgres):
    url = postgres.new_database()
    return start_core(url), start_core(url)


def record_scripts(core):
    """A list that gets what the node's writer sends, a round trip at a time."""
    scripts, link = [], core.store._link
    exchange = link._exchange
    link._prepared.clear()  # so that each statement is sent in full once more
    link.script("DEALLOCATE ALL")
    link._exchange = lambda script: scripts.append(script) or exchange(script)
    return scripts


def run(core, *jobs):
    results = []
    for job in jobs:
        core.submit(job, results.append, results.append)
    core.settle()
    return results


def test_a_batch_of_moves_is_one_round_trip_also_across_nodes(nodes):
    x, o = nodes[0].player(), nodes[1].player()
    for _ in range(5):
        x.ask("seek", room="r", side="x"), o.ask("seek", room="r")
    nodes[0].wait(300)
    scripts = record_scripts(nodes[0])
    for game in "12345":
        x.send("move", game=game, ply=0, move=40)
    nodes[0].settle()
    assert len(scripts) == 1
    nodes[1].wait(300)
    assert {o.expect("your_turn")["game"] for _ in range(5)} == set("12345")


@pytest.mark.parametrize("terms", ["rooms", {}, {"rated": True}], ids=["rooms", "open", "ladder"])
def test_many_games_start_and_end_in_the_round_trips_of_one(nodes, terms):
    core, (moves, _) = nodes[0], random_game(1)
    scripts = record_scripts(core)

    def round_trips(count):
        players = [core.account(f"p{count}-{number}") for number in range(2 * count)]
        scripts.clear()
        for number, player in enumerate(players):
            player.send("seek", **({"room": str(number // 2)} if terms == "rooms" else terms))
        seats = {(s["game"], s["side"]): p for p in players for s in [p.expect("game_state")]}
        to_start = len(scripts)
        for ply, move in enumerate(moves):
            scripts.clear()
            for (game, side), player in seats.items():
                if side == "xo"[ply % 2]:
                    player.send("move", game=game, ply=ply, move=move)
            core.settle()
        assert all(player.expect("game_over") for player in players)
        return to_start, len(scripts)

    one, many = round_trips(1), round_trips(12)
    assert one[0] == (5 if terms == "rooms" else 7)
    assert many[0] <= one[0] + 2
    assert many[1] == one[1] == 3


@pytest.mark.parametrize(("format", "most"), [("arena", 11), ("round-robin", 19)])
def test_so_do_those_of_a_tournament(start_core, postgres, format, most):
    def round_trips(entrants):
        core = start_core(postgres.new_database())
        cup = Cup(core, format, entrants, games_per_pairing=1)
        games, scripts = cup.live, record_scripts(core)
        for game in games:
            cup.end(game)
        core.settle()
        count = len(scripts)
        assert len(cup.live) == entrants // 2
        return count

    few = round_trips(4)
    assert few <= most
    assert round_trips(24) <= few + 2


def test_upkeep_with_nothing_due_reads_the_clock_then_all_else_and_commits(nodes, monkeypatch):
    monkeypatch.setattr("sttt_server.services.contest.workers.LEASE_MS", 0)
    core = nodes[0]
    core.pipeline.writer.limits = replace(core.settings.limits, return_ms=0)
    core.wait(1)
    scripts = record_scripts(core)
    core.loop.upkeep.run()
    core.settle()
    assert len(scripts) == 3


def test_a_tick_does_not_lock_all_for_pairings_that_its_own_batch_is_opening(nodes, monkeypatch):
    from sttt_server.store.postgres.locking import WHOLE_LOCK

    core = nodes[0]
    cup = Cup(core, "arena", 4, games_per_pairing=1)
    move_on = partial(runner.step, name="cup")
    monkeypatch.setattr(runner, "step", lambda *_: None)
    for game in cup.live:
        cup.end(game)
    core.settle()
    assert not cup.live
    scripts = record_scripts(core)
    run(core, move_on, tournaments.tick)
    assert not [script for script in scripts if WHOLE_LOCK.encode() in script]
    assert len(cup.live) == 2


def test_an_idle_node_locks_nothing(nodes):
    busy, idle = nodes
    Cup(busy, "arena", 4)
    busy.account("seeker").ask("seek", rated=True)
    busy.player("asker").ask("challenge", to="seeker")
    scripts = record_scripts(idle)
    idle.submit(upkeep.forget_the_old)
    for core in (busy, idle) * 4:
        core.wait(300)
    assert scripts and not [s for s in scripts if b"advisory_xact" in s or b"FOR UPDATE" in s]


def test_players_come_play_and_go_while_another_is_locked(nodes):
    held, release = threading.Event(), threading.Event()

    def hold(tx):
        tx.lock_only(locks.player(999))
        while not release.wait(0.05):
            tx.execute('SELECT 1 AS "RETURNING"')  # so that it does not seem frozen
            held.set()

    with ThreadPoolExecutor() as pool:
        pool.submit(run, nodes[1], hold)
        try:
            assert held.wait(60)
            x, o = nodes[0].account("x"), nodes[0].account("o")
            play(x, o, game := start_game(x, o, rated=True), [40, 36])
            nodes[0].player().ask("watch", game=game)
            x.close()
            x = nodes[0].player(token=x.token)
            x.ask("resign", game=game)
            x.ask("rematch", game=game), o.ask("rematch", game=game)
            assert o.expect("game_state", side="x")
            whole = pool.submit(run, nodes[0], lambda tx: tx.value("SELECT 7"))
            with pytest.raises(TimeoutError):
                whole.result(0.3)
        finally:
            release.set()
        assert whole.result() == [7]


def test_jobs_take_effect_in_their_order_whenever_they_lock(nodes):
    def job(tx, reads_first):
        tx.lock_only()
        for number in range(reads_first):
            tx.value("SELECT ?", number)
        tx.lock(locks.player(1))
        return tx.execute(ADD, "count")[0][0]

    run(nodes[0], lambda tx: tx.execute("INSERT INTO switches VALUES ('count', 0)"))
    jobs = [partial(job, reads_first=reads) for reads in (3, 0, 5, 1, 0, 2)]
    assert run(nodes[0], *jobs) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("named", [True, False], ids=["one lock", "the whole database"])
def test_a_long_queue_of_jobs_does_not_hold_up_a_move(nodes, named):
    def job(tx, number):
        if named:
            tx.lock_only(locks.pool("one"))
        return min(tx.value("SELECT ?", number + step) for step in range(3))

    core, results = nodes[0], []
    x, o = core.player(), core.player()
    game, scripts = start_game(x, o), record_scripts(core)
    for number in range(40):
        core.submit(partial(job, number=number), results.append)
    x.send("move", game=game, ply=0, move=40)
    core.settle()
    assert [script.endswith(b"COMMIT") for script in scripts].index(True) == 12
    assert results == list(range(40))


@pytest.mark.parametrize("named", [True, False], ids=["named locks", "rows"])
def test_a_deadlock_reaches_nobody(nodes, named):
    each_has_one = threading.Barrier(2)

    def job(tx, first, second, met):
        tx.lock_only(*[locks.pool(first)] * named)
        tx.execute(ADD, first)
        if not met:
            met.append(each_has_one.wait(60))
        tx.lock(*[locks.pool(second)] * named)
        tx.execute(ADD, second)

    run(nodes[0], lambda tx: tx.execute("INSERT INTO switches VALUES ('a', 0), ('b', 0)"))
    jobs = [partial(job, first=first, second=second, met=[]) for first, second in ("ab", "ba")]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, nodes, jobs)) == [[None], [None]]
    assert nodes[0].rows("SELECT value FROM switches WHERE name IN ('a', 'b')") == [(2,), (2,)]


def test_a_read_is_made_again_after_a_write_to_its_table(core):
    def job(tx):
        count = partial(tx.value, "SELECT count(*) FROM bans")
        tx.read_ahead(count)
        before = count()
        tx.execute("INSERT INTO bans VALUES ('a', '')")
        return before, count()

    assert run(core, job) == [(0, 1)]
