import pytest

from sttt_server.domain.glicko import Glicko, after_game
from sttt_server.services.games import voiding
from sttt_server.services.records import rerating
from tests.server.services.records.test_ratings import rated_game
from tests.support.wire import start_game


def standing(client):
    page = client.ask("get_player", name=client.name)
    ratings = [{**one, "deviation": round(one["deviation"])} for one in page["ratings"]]
    return ratings, page["history"], page["head_to_head"]


def test_voiding_the_latest_game_puts_everything_back(core):
    a, b, host = core.account("a"), core.account("b"), core.host()
    rated_game(a, b)
    before = standing(a), standing(b)
    game = rated_game(b, a)["game"]
    assert [host.ask("void_results", game=game)["games"] for _ in range(2)] == [[game], []]
    assert (standing(a), standing(b)) == before
    record = a.ask("get_game", game=game)["record"]
    assert (record["result"], record["reason"], record["rated"]) == ("void", "host", False)


def test_a_cheats_victims_get_their_points_back(core, monkeypatch):
    monkeypatch.setattr(voiding, "AT_A_TIME", 2)
    cheat, victim, other = (core.account(name) for name in ("cheat", "victim", "other"))
    stolen = [rated_game(cheat, victim)["game"] for _ in range(3)]
    rated_game(victim, other)
    host = core.host()
    first, second = (host.ask("void_results", player="cheat", reason="engine") for _ in range(2))
    assert (first["games"] + second["games"], first["more"]) == (stolen[::-1], True)
    assert "more" not in second and standing(cheat) == ([], [], [])
    [rating], _, [rival] = standing(victim)
    assert rating["rating"] == pytest.approx(after_game(Glicko(), Glicko(), 1).rating, abs=0.01)
    assert (rating["wins"], rating["losses"], rival["opponent"]) == (1, 0, "other")
    assert host.ask("get_audit")["entries"][0]["note"] == "engine"


@pytest.mark.parametrize("host_waits", [True, False])
def test_later_ratings_are_as_if_the_cheat_had_never_played(core, monkeypatch, host_waits):
    monkeypatch.setattr(rerating, "GAMES_PER_STEP", 2)
    cheat, *accounts = (core.account(name) for name in ("cheat", *"abcdef"))
    robbed, spared = accounts[:3], accounts[3:]
    for winner, loser in (0, 1), (1, 2), (0, 2), (2, 1), (1, 0):
        rated_game(cheat, robbed[winner])
        for club in robbed, spared:
            rated_game(club[winner], club[loser])

    def numbers(club):
        pages = map(standing, club)
        return [[round(one["rating"], 1) for one in now + then] for now, then, _ in pages]

    expected, host = numbers(spared), core.host()
    assert numbers(robbed) != expected
    assert host.ask("void_results", player="cheat")["more"]
    if host_waits:
        while host.ask("void_results", player="cheat").get("more"):
            pass
    else:
        core.restart()
        core.wait(2000)
        for client in accounts:
            client.ask = core.player().ask
    assert numbers(robbed) == numbers(spared) == expected


def test_a_tournament_game_keeps_its_score(core):
    a, b, host, cup = core.account("a"), core.account("b"), core.host(), {"tournament": "cup"}
    host.ask("create_tournament", format="round-robin", games_per_pairing=1, rated=True, **cup)
    for player in (a, b):
        player.ask("join", **cup)
    host.ask("start_tournament", **cup)
    b.ask("resign", game=(game := b.expect("game_state")["game"]))
    table = host.ask("get_standings", **cup)["standings"]
    assert standing(a)[0]
    assert host.ask("void_results", player="a")["unrated"] == [game]
    assert standing(a)[0] == [] and host.ask("get_standings", **cup)["standings"] == table
    assert "correct" in host.ask("void_results", game=game)["message"]


def test_what_cannot_be_voided_is_refused(core, players):
    host, game = core.host(), start_game(*players)
    assert "still going on" in host.ask("void_results", game=game)["message"]
    assert host.ask("void_results")["code"] == "bad_message"
    assert host.ask("void_results", game=game, player="x")["code"] == "bad_message"
    assert host.ask("void_results", player="nobody")["code"] == "not_found"
