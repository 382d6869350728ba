import pytest

from sttt_server.services.contest import reports
from tests.server.services.contest.support import USAGE, Contest, Worker, done, whole_game


@pytest.fixture
def cup(core):
    return Contest(core).enter("ann", "bob").start()


@pytest.fixture
def timed_cup(sqlite_core):
    return Contest(sqlite_core, no_show_ms=1000, clock={"move_ms": 100}).enter("ann", "bob").start()


def results(cup):
    return [(game["result"], game["reason"]) for game in cup.games if game["result"] == "void"]


def test_games_wait_for_a_worker_with_no_clock_and_no_no_show(timed_cup):
    timed_cup.core.wait(10_000)
    assert timed_cup.info["games_done"] == 0 and timed_cup.queue["games_waiting"] == 2
    assert timed_cup.queue["ends_at"] is None and timed_cup.queue["lacking"] == ["python"]
    (worker := Worker(timed_cup)).take()
    done(worker.report([0]))
    timed_cup.nameless.ask("watch", game="1")
    timed_cup.core.wait(2000)
    queue = timed_cup.queue
    assert [queue[f"games_{what}"] for what in ("waiting", "playing", "left")] == [1, 1, 2]
    done(worker.finish())
    assert timed_cup.queue["ends_at"] == timed_cup.core.wall_ms() + 2000
    assert worker.play_all() == 1 and timed_cup.info["status"] == "finished"
    assert all(set(game["spent_ms"]) == {5} for game in timed_cup.games)


def test_builds_come_first_unless_the_worker_asks_for_a_game(core):
    cup = Contest(core, "league").enter("ann", "bob").start()
    cup.hand_in("ann")
    assert "x" in Worker(cup).take(games_first=True) and "bot" in Worker(cup).take()


def test_two_workers_never_get_the_same_game(cup):
    one, other, third = Worker(cup), Worker(cup), Worker(cup)
    assert one.take()["x"]["name"] == other.take()["o"]["name"] and not third.take()
    done(other.finish()), done(one.finish())
    assert cup.info["status"] == "finished"


def test_spectators_follow_it_and_the_team_cannot_touch_it(cup):
    (worker := Worker(cup)).take()
    moves = whole_game()
    done(worker.report(moves[:2]))
    team = cup.core.player(token=cup.token(worker.order["x"]["name"]))
    assert not team.drain()
    game = cup.ask("get_pairings")["pairings"][0]["games"][0]["game"]
    assert team.ask("watch", game=game)["side"] is None
    assert team.ask("move", game=game, ply=2, move=moves[2])["code"] == "forbidden"
    for type in "resign", "offer_draw", "abort", "claim":
        assert team.ask(type, game=game)["code"] == "forbidden"
    done(worker.report(moves[1:4], ply=1))
    cup.core.player(token=team.token).close(clean=False)
    assert [message["type"] for message in team.unread + team.arrived] == [
        "moved",
        "moved",
        "error",
    ]
    watcher = cup.core.player()
    assert watcher.ask("watch", game=game)["moves"] == moves[:4]
    done(worker.finish())
    assert [m.get("move") for m in watcher.drain()] == [*moves[4:], None]
    assert cup.core.rows("SELECT max(playing), min(playing) FROM players") == [(0, 0)]


def test_the_server_still_judges(cup):
    (worker := Worker(cup)).take()
    assert worker.report([40, 40])["code"] == "illegal_move"
    assert "not in time" in worker.report([40], ms=60_000)["message"]
    assert worker.report([40], ply=3)["code"] == "stale_move"
    assert worker.report([40], ending={"x": USAGE, "o": USAGE})["code"] == "bad_message"
    assert worker.report(whole_game())["code"] == "bad_message"
    assert not cup.core.rows("SELECT 1 FROM games")


def test_a_silent_workers_game_is_played_again_once(timed_cup):
    (frozen := Worker(timed_cup)).take()
    done(frozen.report([0, 1]))
    timed_cup.core.wait(21_000)
    assert results(timed_cup) == [("void", "worker_lost")]
    assert Worker(timed_cup).play_all() == 2
    assert frozen.finish()["code"] == "not_found"
    assert timed_cup.info["games_done"] == 2 and len(timed_cup.games) == 3


def test_a_lease_outlasts_the_servers_outage(timed_cup):
    (worker := Worker(timed_cup)).take()
    done(worker.report(whole_game()[:3]))
    timed_cup.core.restart(down_ms=3_600_000)
    timed_cup.reconnect()
    timed_cup.core.wait(10_000)
    done(worker.finish())
    assert not results(timed_cup) and timed_cup.games[0]["moves"] == whole_game()


def test_a_lost_build_is_done_again_but_not_for_ever(core):
    cup = Contest(core).enter("ann")
    cup.hand_in("ann")
    worker = Worker(cup)
    assert [bool(worker.take()) for _ in range(6)] == [True] * 5 + [False]
    assert cup.versions("ann") == (1, ["passed", "failed"])


def test_work_goes_only_to_a_worker_that_can_do_it(core):
    cup = Contest(core).enter("ann")
    plain, rusty = Worker(cup), Worker(cup, languages=["python", "rust"])
    cup.hand_in("bob")
    plain.build("unable", "rust", words="no rustc")
    assert cup.versions("bob") == (None, ["failed"])
    rusty.take()
    cup.hand_in("bob")
    plain.build("unable", "rust")
    assert not plain.take()
    rusty.build(language="rust")
    cup.start()
    assert not plain.take()
    file = rusty.take()["x"]["bot"]["file"]
    assert not rusty.take(unable=[file], problem="it will not build")
    assert cup.host.ask("get_workers")["workers"][1]["problem"] == "it will not build"


def test_a_worker_token_can_do_nothing_else_and_can_be_revoked(core):
    cup = Contest(core, "league").enter("ann", "bob").start()
    token = cup.host.ask("create_worker_token", name="lab")["tokens"][0]["token"]
    for field in "admin_token", "token":
        refusal = cup.core.connect().ask("hello", versions=[1], **{field: token})
        assert refusal["code"] == "bad_token"
    cup.hand_in("ann", b"not leased")
    Worker(cup).take()
    (worker := Worker(cup, token)).take()
    assert worker.ask("get_leased_file", lease=worker.lease, file=1)["data"] == b"a bot"
    assert worker.ask("get_leased_file", lease=worker.lease, file=3)["code"] == "not_found"
    done(worker.report([0]))
    done(cup.host.ask("revoke_worker_token", name="LAB"))
    assert results(cup) == [("void", "worker_lost")]
    assert worker.ask("take_work", worker=worker.key, **worker.asking)["code"] == "bad_token"


def test_a_leased_game_does_not_start_in_a_pause_or_after_a_withdrawal(cup):
    (worker := Worker(cup)).take()
    done(cup.ask("pause_tournament"))
    assert worker.finish()["code"] == "not_found" and not worker.take()
    done(cup.ask("resume_tournament"))
    worker.take()
    done(cup.ask("withdraw_entrant", name="bob"))
    assert worker.finish()["code"] == "not_found" and cup.info["status"] == "finished"


def test_both_games_of_a_pairing_are_played_by_the_versions_that_began_it(core):
    cup = Contest(core, "league").enter("ann", "bob").start()
    (worker := Worker(cup)).take()
    done(worker.report([]))
    cup.enter("ann")
    done(worker.finish())
    worker.take(), done(worker.finish())
    assert {(game["x_version"], game["o_version"]) for game in cup.games} == {(1, 1)}


def test_a_team_with_no_bot_forfeits_but_a_first_build_is_awaited(sqlite_core):
    cup = Contest(sqlite_core).enter("ann")
    cup.hand_in("bob")
    cup.start().core.wait(2000)
    assert cup.info["games_done"] == 0
    Worker(cup).build("failed")
    sqlite_core.wait(500)
    assert cup.info["status"] == "finished"


def test_a_yardstick_and_openings_reach_the_worker(core):
    cup = Contest(core, "league", yardsticks=["easy"], opening_moves=2).enter("ann").start()
    worker = Worker(cup)
    assert not worker.take(unable_house=["house:easy"])
    order = worker.take()
    assert len(order["opening"]) == 2 and "house:easy" in (order["x"]["house"], order["o"]["house"])
    done(worker.finish())
    [game] = cup.games
    assert game["moves"][:2] == order["opening"] and not game["rated"]


def test_a_forfeit_is_reported_to_its_team_alone(cup, monkeypatch):
    monkeypatch.setattr(reports, "KEPT_LOSSES", 1)
    worker = Worker(cup)
    for _ in range(2):
        order = worker.take()
        side = "x" if order["x"]["name"] == "ann" else "o"
        forfeit = {"side": side, "fault": "limit", "words": "too much memory", "waited_ms": 7}
        ending = {"x": USAGE, "o": USAGE, side: USAGE | {"stderr": "hm"}, "forfeit": forfeit}
        done(worker.report([40, 36], ending=ending))
    old, new = (game["game"] for game in cup.games)
    [own] = cup.as_team("ann", "get_bot_reports", game=new)["reports"]
    assert (own["forfeit"], own["stderr"], own["charged_ms"]) == ("too much memory", "hm", 12)
    [other] = cup.as_team("bob", "get_bot_reports", game=new)["reports"]
    assert (other["result"], other["fault"], other["stderr"]) == (other["side"], None, "")
    [older] = cup.as_team("ann", "get_bot_reports", game=old)["reports"]
    assert (older["stderr"], older["cpu_ms"]) == (None, 30)
    assert all(game["crashed"] for game in cup.games)


@pytest.mark.parametrize("format", ["arena", "league"])
def test_games_that_a_stop_drops_count_for_nothing(sqlite_core, format):
    cup = Contest(sqlite_core, format).enter("ann", "bob").start()
    (worker := Worker(cup)).take()
    done(worker.report([0]))
    done(cup.ask("stop_tournament"))
    done(worker.finish())
    cup.core.wait(500)
    assert [cup.info[key] for key in ("status", "games_done", "games_total")] == ["finished", 1, 1]
    assert [row["forfeit_losses"] for row in cup.ask("get_standings")["standings"]] == [0, 0]
    done(cup.ask("correct_result", round=1, board=1, number=2, result="draw"))
    assert (cup.info["games_done"], cup.info["games_total"]) == (2, 2)
