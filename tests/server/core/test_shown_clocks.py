"""Players and spectators are told the same clocks, whatever happens to them."""

import pytest

from tests.support.server import wait_until
from tests.support.wire import Wire, play, start_game

MINUTE = {"base_ms": 60_000, "increment_ms": 0}


def under_way(x, o):
    game = start_game(x, o, clock=MINUTE)
    play(x, o, game, [40, 36])
    return game


@pytest.mark.parametrize("ending", ["resign", "claim", "offer_draw"])
def test_a_game_has_one_pair_of_final_clocks(start_core, ending):
    core = start_core(absence_ms=5000)
    x, o, spectator = core.player("x"), core.player("o"), core.player()
    core.wait(3000)
    game = under_way(x, o)
    x.ask("offer_draw", game=game)
    x.close()
    spectator.ask("watch", game=game)
    core.wait(7000)
    o.ask(ending, game=game)
    final = {"game": game, "time_left": {"x": 53_000, "o": 60_000}}
    for screen in (o, spectator):
        screen.expect("game_over", **final)
    core.restart(down_ms=9000)
    core.player(token=x.token).expect("game_over", **final)
    (latecomer := core.player()).ask("watch", game=game)
    latecomer.expect("game_over", **final)
    assert latecomer.ask("get_game", game=game)["record"]["last_wait_ms"] == 7000


def test_a_held_clock_is_told_to_people_and_spectators_but_not_to_bots(sqlite_core):
    core = sqlite_core
    x, o = core.player("x"), core.player("o")
    game = under_way(x, o)
    core.restart()
    core.wait(2000)
    state = (spectator := core.player()).ask("watch", game=game)
    assert (state["time_left"]["x"], state["clock_waits_ms"]) == (60_000, 18_000)
    x = core.player(token=x.token)
    assert "clock_waits_ms" not in spectator.expect("clocks", ply=2)
    core.wait(1000)
    x.send("move", game=game, ply=2, move=0)
    spectator.expect("clocks", ply=3, time_left={"x": 59_000, "o": 60_000}, clock_waits_ms=17_000)
    assert "clocks" not in [message["type"] for message in x.drain()]
    x = core.player(token=x.token, human=True)
    core.wait(4000)
    core.player(token=o.token).ask("resign", game=game)
    x.expect("clocks", ply=3)
    x.expect("game_over", time_left={"x": 59_000, "o": 60_000})


def test_screens_are_put_right_after_a_stall(sqlite_core):
    x, o = sqlite_core.player("x", human=True), sqlite_core.player("o")
    under_way(x, o)
    sqlite_core.real_ms += 30_000
    assert x.expect("clocks")["time_left"]["x"] > 59_900


def test_a_spectator_on_another_node_is_told_the_same(start_server, postgres):
    database = postgres.new_database()
    home, other = (start_server("--database", database) for _ in range(2))
    x, o = Wire(home.port).hello("x"), Wire(home.port).hello("o")
    game = under_way(x, o)

    def left_ms(client):
        return client.ask("watch", game=game)["time_left"]["x"]

    wait_until(lambda: left_ms(o) < 58_500)
    spectator = Wire(other.port).hello()
    assert left_ms(spectator) < 59_000
    home.kill(15)
    held = spectator.expect("clocks")
    assert held["time_left"]["x"] > 59_000 and held["clock_waits_ms"] > 0
