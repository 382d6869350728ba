import pytest

from sttt_protocol.referee import LAG_ALLOWANCE_MS
from sttt_server.core.clock import MAX_STEP_MS
from tests.support.games import game_ending_in
from tests.support.wire import play, start_game

BANK = {"base_ms": 1000, "increment_ms": 500}


def under_way(players, clock):
    game = start_game(*players, clock=clock)
    play(*players, game, [40, 36])
    return game


@pytest.mark.parametrize(("late_ms", "in_time"), [(-1, True), (0, True), (1, False)])
@pytest.mark.parametrize("flag_checked_first", [True, False])
def test_a_move_at_the_deadline_has_one_outcome(
    core, players, late_ms, in_time, flag_checked_first
):
    x, o = players
    game = under_way(players, BANK)
    left = x.expect("your_turn")["time_left"]["x"]
    core.wait(left + LAG_ALLOWANCE_MS + late_ms, settle_at_end=flag_checked_first)
    reply = x.ask("move", game=game, ply=2, move=0)
    heard = o.drain()
    if in_time:
        assert [m["type"] for m in heard] == ["moved", "your_turn"]
        assert heard[0]["time_left"]["x"] == 500
    else:
        assert reply["code"] == "game_finished"
        ending = {"result": "o", "reason": "timeout", "time_left": {"x": 0, "o": 1500}}
        assert heard == [{"type": "game_over", "game": game, **ending}]


def test_the_lag_allowance_saves_a_bot_and_the_record_shows_its_time(core, players):
    x, o = players
    game = under_way(players, {"move_ms": 100})
    core.wait(95 + 20)
    play(x, o, game, [0], ply=2)
    assert x.ask("get_game", game=game)["record"]["spent_ms"] == [0, 0, 115]


def test_first_move_time_is_for_the_first_move_only(core, players):
    x, o = players
    game = start_game(x, o, clock={"move_ms": 100, "first_move_ms": 900})
    core.wait(990)
    x.send("move", game=game, ply=0, move=40)
    assert o.expect("your_turn")["time_left"] == {"x": 100, "o": 1000}


@pytest.mark.parametrize("moves", [[], [40]])
def test_a_game_that_somebody_never_starts_is_void(core, players, moves):
    play(*players, start_game(*players, clock={"move_ms": 100}), moves)
    core.wait(200)
    assert players[0].expect("game_over", result="void")["reason"] == "no_start"


def test_a_stalled_store_is_charged_to_nobody_and_shows_nothing(core, players):
    x, o = players
    game = under_way(players, {"move_ms": 100})
    core.stalled = True
    core.wait(30)
    x.send("move", game=game, ply=2, move=0)
    core.wait(5000)
    assert o.arrived == []
    assert x.ask("ping")["type"] == "pong"
    core.stalled = False
    play(x, o, game, [1], ply=3)
    assert x.ask("get_game", game=game)["record"]["spent_ms"] == [0, 0, 30, 0]


def test_a_stalled_server_is_charged_to_nobody(core, players):
    x, _ = players
    game = under_way(players, {"move_ms": 100})
    core.real_ms += 60_000
    core.turn()
    x.send("move", game=game, ply=2, move=0)
    assert x.expect("moved")["spent_ms"] == MAX_STEP_MS


def test_a_reply_that_comes_before_its_turn_is_announced_costs_nothing(core, players):
    x, o = players
    game = under_way(players, BANK)
    x.send("move", game=game, ply=2, move=0)
    o.send("move", game=game, ply=3, move=1)
    core.stalled = True
    core.wait(300)
    core.stalled = False
    assert o.expect("moved", ply=4)["spent_ms"] == 0


def test_reconnecting_buys_no_time_and_staying_away_loses(core, players):
    x, o = players
    under_way(players, {"move_ms": 1000})
    core.wait(600)
    x.close()
    x = core.player(token=x.token)
    assert x.expect("your_turn")["time_left"]["x"] == 400
    x.close()
    core.wait(500)
    assert o.expect("game_over", result="o")["reason"] == "timeout"


def test_after_an_outage_both_players_get_time_to_return(core, players):
    game = under_way(players, {"move_ms": 100})
    core.restart(down_ms=3_600_000)
    core.wait(5000)
    x = core.player(token=players[0].token)
    assert x.expect("your_turn")["time_left"] == {"x": 100, "o": 100}
    core.wait(10)
    x.send("move", game=game, ply=2, move=0)
    core.wait(5000)
    o = core.player(token=players[1].token)
    o.send("move", game=game, ply=3, move=1)
    o.expect("moved")
    assert x.ask("get_game", game=game)["record"]["spent_ms"] == [0, 0, 10, 0]


def test_one_who_never_returns_after_an_outage_loses(start_core, database):
    core = start_core(database, return_ms=1000)
    players = core.player(), core.player()
    under_way(players, {"move_ms": 100})
    core.restart()
    o = core.player(token=players[1].token)
    core.wait(1100)
    assert [m["type"] for m in o.drain()] == ["game_state", "presence"]
    core.wait(100)
    assert o.expect("game_over")["result"] == "o"


def test_a_crash_between_the_last_move_and_the_result_ends_the_game(core, players):
    moves, outcome = game_ending_in("line")
    game = start_game(*players)
    play(*players, game, moves[:-1])
    last = len(moves) - 1
    players[last % 2].send("move", game=game, ply=last, move=moves[-1])
    core.turn()
    core.pipeline.finish_commit()
    core.restart()
    assert core.player(token=players[0].token).expect("game_over")["result"] == outcome.result


def test_the_opponent_cannot_flag_a_timely_move_that_waits(core, players):
    x, o = players
    game = under_way(players, {"move_ms": 100})
    core.stalled = True
    x.send("offer_draw", game=game)
    x.send("move", game=game, ply=2, move=0)
    core.wait(300)
    o.send("move", game=game, ply=2, move=1)
    core.stalled = False
    assert x.expect("moved")["spent_ms"] == 0


def test_a_resignation_delays_no_move_in_other_games(sqlite_core):
    core = sqlite_core
    players = x, o = core.player(), core.player()
    first, *others = [under_way(players, {"move_ms": 100}) for _ in range(200)]
    core.stalled = True
    x.send("resign", game=first)
    for game in others:
        x.send("move", game=game, ply=2, move=0)
    core.wait(300)
    core.stalled = False
    core.settle()
    assert [m["game"] for m in o.drain() if m["type"] == "moved"] == others


def test_no_flag_falls_while_the_server_stops(core, players):
    under_way(players, {"move_ms": 100})
    core.loop.state.stop()
    core.wait(300)
    assert players[1].drain() == []


def test_players_leave_a_node_that_is_cut_off_and_are_not_charged(start_core, postgres):
    core = start_core(postgres.new_database())
    players = x, _ = core.player(), core.player()
    under_way(players, {"move_ms": 2000})
    x.drain()
    core.stalled = True
    core.wait(9000)
    x.send("ping")
    assert x.arrived == []
    assert core.connect().ask("hello", versions=[1], token=x.token)["code"] == "shutting_down"
    x.close(clean=False)
    core.stalled = False
    core.wait(3000)
    assert core.player(token=x.token).expect("your_turn")["time_left"]["x"] == 2000
