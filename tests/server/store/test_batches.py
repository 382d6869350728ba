import math
import sqlite3

import pytest

from sttt_server.store import schema
from sttt_server.store.base import LOG_ENTRY, Batch, Job, StoreError, Unavailable
from sttt_server.store.opening import open_store
from sttt_server.store.sqlite import journal
from tests.support.games import random_game
from tests.support.wire import play, start_game


@pytest.fixture
def migrations(database):
    steps = schema.POSTGRES_MIGRATIONS if database else schema.SQLITE_MIGRATIONS
    released = len(steps)
    yield steps
    del steps[released:]


def test_a_move_at_the_wrong_ply_or_in_a_closed_game_is_a_conflict(core, players):
    sound, ahead, over = (int(start_game(*players)) for _ in range(3))
    players[0].ask("resign", game=str(over))
    first = Batch(moves=[(over, 0, 1, 5), (sound, 0, 40, 7), (ahead, 1, 2, 5)])
    read = Job(lambda tx: tx.read_log(sound).entries, print, print)
    second = Batch(moves=[(sound, 0, 41, 7)], jobs=[read])
    for batch in (first, second):
        core.pipeline.writer.commit(batch)
    assert (first.conflicts, second.conflicts) == ({ahead, over}, {sound})
    assert read.result == bytes([40, 7, 0, 0, 0])


def test_a_job_that_fails_late_leaves_every_log_as_it_was(core):
    x, o = core.player(), core.player()
    ended, moving = int(start_game(x, o)), int(start_game(x, o))

    def fail_late(tx):
        tx.add_moves(ended, 1, [(36, 2)])
        tx.close_log(ended)
        raise ValueError

    read = Job(lambda tx: [tx.read_log(game).entries[::5] for game in (ended, moving)], id, id)
    failing = Batch(moves=[(ended, 0, 40, 1), (moving, 0, 4, 1)], jobs=[Job(fail_late, id, id)])
    for batch in (failing, Batch(jobs=[read])):
        core.pipeline.writer.commit(batch)
    assert isinstance(failing.jobs[0].error, ValueError)
    assert (failing.conflicts, read.result) == (set(), [bytes([40]), bytes([4])])


def test_a_migration_runs_once_and_keeps_the_data(core, migrations):
    token = core.account("kept").token
    migrations.append(["ALTER TABLE players ADD COLUMN motto TEXT DEFAULT 'onward'"])
    for _ in range(2):
        core.restart()
    assert core.player(token=token).name == "kept"
    assert core.rows("SELECT motto FROM players") == [("onward",)]


def test_a_migration_that_fails_changes_nothing(tmp_path, database, migrations):
    open_store(tmp_path, database).close()
    migrations.append(["CREATE TABLE extra (id INTEGER)", "NOT SQL"])
    with pytest.raises(StoreError):
        open_store(tmp_path, database)
    migrations[-1] = ["CREATE TABLE extra (id INTEGER)"]
    open_store(tmp_path, database).close()


def test_data_from_a_newer_version_is_refused(tmp_path, database, migrations):
    migrations.append([])
    open_store(tmp_path, database).close()
    migrations.pop()
    with pytest.raises(StoreError, match="newer version"):
        open_store(tmp_path, database)


def test_the_journal_is_cleared_out_without_losing_a_live_move(sqlite_core, monkeypatch):
    monkeypatch.setattr(journal, "_SLACK", 20)
    x, o = sqlite_core.player(), sqlite_core.player()
    play(x, o, live := start_game(x, o), [40, 36, 0])
    for seed in range(8):
        play(x, o, start_game(x, o), random_game(seed)[0])
    assert sqlite_core.rows("SELECT sum(length(entries)) FROM journal")[0][0] < 200 * 14
    sqlite_core.restart()
    assert sqlite_core.player(token=x.token).expect("game_state", game=live)["moves"] == [40, 36, 0]


def test_clearing_out_keeps_every_games_moves_and_times(sqlite_core, monkeypatch):
    monkeypatch.setattr(journal, "_SLACK", -math.inf)
    x, o = sqlite_core.player(), sqlite_core.player()
    games = [start_game(x, o) for _ in range(3)]
    for game, moves in zip(games, ([40, 36, 0], [], [4]), strict=True):
        for ply, move in enumerate(moves):
            sqlite_core.wait(300)
            (x, o)[ply % 2].ask("move", game=game, ply=ply, move=move)
    assert sqlite_core.rows("SELECT count(*) FROM journal") == [(1,)]
    logs = sqlite_core.store.journal.logs
    sqlite_core.restart()
    assert sqlite_core.store.journal.logs == logs
    assert list(LOG_ENTRY.iter_unpack(logs[int(games[0])])) == [(40, 300), (36, 300), (0, 300)]


@pytest.mark.parametrize("stored", [False, True])
def test_a_commit_whose_answer_is_lost_takes_effect_once(start_core, postgres, monkeypatch, stored):
    core = start_core(postgres.new_database())
    x, o = core.player(), core.player()
    game, link = start_game(x, o), core.store._link
    exchange = link._exchange

    def cut_off(script):
        if not script.endswith(b"COMMIT"):
            return exchange(script)
        if stored:
            exchange(script)
        raise Unavailable("the connection was lost")

    monkeypatch.setattr(link, "_exchange", cut_off)
    x.send("move", game=game, ply=0, move=40)
    x.send("seek")
    assert o.expect("your_turn")["moves"] == [40]
    assert core.store._link is not link
    assert len(x.ask("get_lobby")["seeks"]) == 1


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "sttt.db").write_text("my notes " * 100)
    with pytest.raises(StoreError, match="not a database"):
        open_store(tmp_path, None)
    assert (tmp_path / "sttt.db").read_text() == "my notes " * 100


def test_commits_are_synchronous(tmp_path):
    store = open_store(tmp_path, None)
    assert store.link.rows("PRAGMA synchronous") == [(2,)]
    assert store.link.rows("PRAGMA fullfsync") == [(1,)]
    store.close()
    assert sqlite3.connect(tmp_path / "sttt.db").execute("PRAGMA journal_mode").fetchone() == (
        "wal",
    )
