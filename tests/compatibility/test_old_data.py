"""What an earlier release itself wrote opens in today's release, and goes on."""

import json

from tests.support.games import random_game
from tests.support.server import ServerProcess, sttt
from tests.support.wire import Wire, play, start_game

CLOCK = {"base_ms": 3_600_000, "increment_ms": 0}
LOOK_UPS = [
    ("get_game", {"game": "1"}),
    ("get_games", {"player": "alpha"}),
    ("get_player", {"name": "gamma"}),
    ("get_pairings", {"tournament": "cup"}),
    ("get_tournament_log", {"tournament": "cup"}),
    ("get_audit", {}),
]


def holds(new, old):
    """Whether `new` says all that `old` does. Later releases add fields."""
    if isinstance(old, dict):
        return all(key == "re" or (key in new and holds(new[key], old[key])) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def next_game(first, second):
    state = first.expect("game_state", tournament="cup")
    sides = (first, second) if state["side"] == "x" else (second, first)
    return *sides, state["game"]


def test_a_running_tournament_and_live_games_play_on(release, start_server, database, tmp_path):
    flags = ["--database", database] if database else []
    old = ServerProcess(tmp_path / "club", *flags, command=release.server).start()
    try:
        host = Wire(old.port).hello(admin_token=old.admin_token)
        players = [Wire(old.port).hello(name) for name in ("alpha", "beta", "gamma", "Ida")]
        alpha, beta, gamma, guest = players
        for account in (alpha, beta, gamma):
            account.ask("register")
        play(alpha, gamma, start_game(alpha, gamma, rated=True), random_game(1)[0])
        gamma.expect("game_over")
        casual = start_game(gamma, guest, clock=CLOCK)
        play(gamma, guest, casual, [40, 36, 0])
        assert host.ask("ban", name=Wire(old.port).hello("spoiler").name)["type"] == "ok"
        host.ask("create_tournament", tournament="cup", format="round-robin", clock=CLOCK)
        for entrant in (alpha, beta):
            entrant.ask("join", tournament="cup")
        host.ask("start_tournament", tournament="cup")
        play(*next_game(alpha, beta), [40, 36])
        before = [host.ask(kind, **fields) for kind, fields in LOOK_UPS]
        admin_token = old.admin_token
    finally:
        old.kill()

    new = start_server(*flags, data=old.data)
    host = Wire(new.port).hello(admin_token=admin_token)
    alpha, beta, gamma, guest = (Wire(new.port).hello(token=player.token) for player in players)
    for (kind, fields), answer in zip(LOOK_UPS, before, strict=True):
        assert holds(now := host.ask(kind, **fields), answer), (now, answer)
    assert Wire(new.port).ask("hello", versions=[1], name="Spoiler")["code"] == "banned"
    assert host.ask("get_player", name="ida")["name"] == "Ida"
    play(gamma, guest, casual, [4], ply=3)
    for moves, ply in ([0], 2), ([40, 36], 0):
        x, o, game = next_game(alpha, beta)
        play(x, o, game, moves, ply)
        alpha.ask("resign", game=game)
    assert beta.expect("tournament_over", rank=1)["points"] == 2
    assert "Traceback" not in new.log


def test_a_saved_token_still_works(release, server):
    release.run("register", "alpha", server=server)
    opponent = Wire(server.port).hello("beta")
    opponent.ask("seek", room="tea", side="x", clock={"move_ms": 1})
    done = server.sttt("bot", "house:random", "--name", "alpha", "--room", "tea", "--games", 1)
    assert done.returncode == 0, done.stderr
    assert opponent.expect("game_state")["o"] == "alpha"


def test_a_match_folder_is_resumed(release, tmp_path):
    match = ["match", "house:random", "house:easy", "--seed", 1, "--out", tmp_path / "match"]
    release.run(*match, "--games", 2)
    played = (tmp_path / "match/games.jsonl").read_text()
    done = sttt("match", "--resume", tmp_path / "match", "--games", 4, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["games"] == 4
    assert (tmp_path / "match/games.jsonl").read_text().startswith(played)
