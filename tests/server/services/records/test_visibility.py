"""Every way in which a game, a name or an event can be seen."""

import pytest

from sttt_protocol import messages as m
from tests.server.services.lobby.test_rooms import meet
from tests.support.core import ADMIN_TOKEN

CUP = {"tournament": "cup"}
ROSTER = "name\nZoë Müller\nYusuf Öz\n".encode()


def lists_of(client, *names):
    """All that a client gets without naming a game or an event, as text."""
    replies = [client.ask(kind) for kind in ("get_lobby", "get_games", "get_leaderboard")]
    replies += [client.ask("get_tournaments")["tournaments"]]
    replies += [client.ask("get_display_names", names=names)]
    for name in names:
        replies += [client.ask("get_games", player=name)]
        replies += [reply for reply in [client.ask("get_player", name=name)] if "code" not in reply]
    return str(replies)


def sees_game(client, game):
    """It must be the same answer by every way."""
    player = client.ask("get_player", name="ann")
    listed = [*client.ask("get_lobby")["games"], *client.ask("get_games")["games"]]
    own = [one["game"] for one in client.ask("get_games", player="ann")["games"]]
    answers = {
        game in [one["game"] for one in listed],
        game in [*own, *player["live_games"]],
        *(
            client.ask(kind, game=game).get("code") != "forbidden"
            for kind in ("watch", "get_game", "get_review")
        ),
    }
    [answer] = answers
    return answer


def unlocked(core, **keys):
    client = core.player()
    assert client.ask("unlock", **keys)["type"] == "ok"
    return client


def test_a_game_in_a_room_is_for_its_players_the_host_and_the_code(core):
    ann, bob = core.account("ann"), core.account("bob")
    game = meet(ann, bob, "Tea")
    insiders = [bob, core.host(), unlocked(core, codes=["TEA"]), unlocked(core, tokens=[bob.token])]
    insiders += [unlocked(core, admin_token=ADMIN_TOKEN)]
    wrong = {"codes": ["coffee", ""], "tokens": ["t0"], "admin_token": "a0"}
    strangers = [core.player(), core.account("eve"), unlocked(core, **wrong)]
    for _ in "live", "over":
        assert [sees_game(client, game) for client in insiders] == [True] * len(insiders)
        assert [sees_game(client, game) for client in strangers] == [False] * len(strangers)
        ann.ask("resign", game=game)
    assert strangers[0].ask("get_player", name="ann")["head_to_head"] == []
    ann.ask("rematch", game=game), bob.ask("rematch", game=game)
    assert not sees_game(strangers[0], rematch := ann.expect("game_state")["game"])
    assert sees_game(insiders[2], rematch)
    insiders[2].ask("unlock")
    assert not sees_game(insiders[2], rematch)


def test_a_request_waits_for_the_unlock_before_it(core):
    game, friend = meet(core.player("ann"), core.player("bob")), core.player()
    friend.send("unlock", codes=["tea"])
    assert friend.ask("watch", game=game)["type"] == "game_state"


def test_a_rated_game_in_a_room_is_public(core):
    game = meet(core.account("ann"), core.account("bob"), rated=True)
    assert sees_game(core.player(), game)


class Class:
    """An event from a roster of two, who are playing its only game."""

    def __init__(self, core, close=True, **terms):
        self.host = core.host()
        terms = {"format": "round-robin", "games_per_pairing": 1, **CUP, **terms}
        assert self.host.ask("create_tournament", **terms)["type"] == "ok"
        issued = self.host.ask("enter_roster", data=ROSTER, close=close, **CUP)["tokens"]
        self.names = [one["name"] for one in issued]
        self.pupils = [core.player(token=one["token"]) for one in issued]
        for pupil in self.pupils:
            assert pupil.ask("join", **CUP)["type"] == "ok"
        self.host.ask("start_tournament", **CUP)
        self.game = self.pupils[0].expect("game_state")["game"]
        self.code = self.host.ask("get_standings", **CUP)["info"]["code"]

    def finish(self, core):
        self.pupils[0].ask("resign", game=self.game)
        core.wait(1000)

    def is_seen_by(self, client):
        about_it = [
            kind
            for kind, request in m.REQUESTS.items()
            if kind.startswith("get_")
            and "tournament" in request.__struct_fields__
            and not issubclass(request, m.HostRequest | m.TeamRequest)
        ]
        more = {"get_entry_status": {"name": self.names[0]}}
        replies = [client.ask(kind, **CUP, **more.get(kind, {})) for kind in about_it]
        replies += [client.ask(kind, game=self.game) for kind in ("get_game", "watch")]
        text = lists_of(client, *self.names)
        answers = {reply.get("code") != "forbidden" for reply in replies}
        [answer] = answers | {word in text for word in ("Müller", self.names[1], "cup")}
        return answer


@pytest.mark.parametrize("close", [True, False])
def test_an_event_with_a_roster_is_unlisted_until_it_is_published(core, close):
    cup, stranger = Class(core, close), core.account("eve")
    helper = cup.host.ask("add_helper", helper="desk", **CUP)["token"]
    insiders = [cup.host, cup.pupils[1], core.player(admin_token=helper)]
    insiders += [unlocked(core, codes=[cup.code]), unlocked(core, tokens=[cup.pupils[0].token])]
    assert "unlisted" in stranger.ask("join", **CUP)["message"]
    assert stranger.ask("challenge", to=cup.names[0])["code"] == "not_found"
    for _ in "running", "finished":
        assert all(map(cup.is_seen_by, insiders)) and not cup.is_seen_by(stranger)
        cup.finish(core)

    cup.host.ask("remove_helper", helper="desk", **CUP)
    assert not cup.is_seen_by(insiders[2])
    assert cup.host.ask("edit_tournament", published=True, **CUP)["type"] == "ok"
    assert cup.is_seen_by(stranger)
    cup.host.ask("edit_tournament", published=False, **CUP)
    assert cup.is_seen_by(insiders[3]) and not cup.is_seen_by(stranger)


def test_its_names_stay_off_the_front_page_between_rounds(core):
    cup = Class(core)
    cup.finish(core)
    for pupil in cup.pupils:
        pupil.ask("seek")
    cup.pupils[0].ask("seek", rules="classic")
    lobby = cup.pupils[1].ask("get_lobby")
    assert len(lobby["games"]) == len(lobby["seeks"]) == 1
    assert not cup.is_seen_by(core.player())


def test_opening_its_entry_does_not_publish_it(core):
    cup = Class(core)
    assert cup.host.ask("edit_tournament", entry="open", **CUP)["type"] == "ok"
    assert not cup.is_seen_by(core.player())


@pytest.mark.parametrize("published", [True, False])
def test_a_stage_is_as_public_as_the_event_before_it(core, published):
    cup = Class(core)
    cup.finish(core)
    cup.host.ask("edit_tournament", published=published, **CUP)
    cup.host.ask("create_tournament", tournament="final", format="knockout", seed_from=["cup"])
    final = {"tournament": "final"}
    assert ("info" in core.player().ask("get_standings", **final)) == published
    assert "info" in unlocked(core, codes=[cup.code]).ask("get_standings", **final)


def test_a_final_of_two_classes_shows_neither_to_the_other(core):
    cup, other = Class(core), {"tournament": "other"}
    cup.finish(core)
    cup.host.ask("create_tournament", format="round-robin", games_per_pairing=1, **other)
    issued = cup.host.ask("enter_roster", data=b"name\nAda Bell\nCy Dunn\n", **other)["tokens"]
    loser, winner = (core.player(token=one["token"]) for one in issued)
    loser.ask("join", **other), winner.ask("join", **other)
    cup.host.ask("start_tournament", **other)
    loser.ask("resign", game=loser.expect("game_state")["game"])
    core.wait(1000)
    final = {"tournament": "final"}
    cup.host.ask("create_tournament", format="knockout", seed_from=["cup", "other"], top=1, **final)
    for finalist, own in (winner, "other"), (cup.pupils[1], "cup"):
        seen = {one["name"] for one in finalist.ask("get_tournaments")["tournaments"]}
        assert seen == {own, "final"}
    assert core.player().ask("get_standings", **final)["code"] == "forbidden"


@pytest.mark.parametrize("by_edit", [False, True])
def test_a_hosted_event_runs_only_admitted_teams_and_is_unrated(core, by_edit):
    host, visitor = core.host(), core.account("visitor")
    host.ask("create_tournament", format="league", hosted=not by_edit, **CUP)
    if by_edit:
        host.ask("edit_tournament", hosted=True, **CUP)

    def may_run_code(**more):
        upload = {"token": visitor.token, "file_name": "bot.py", "size": 1, **CUP, **more}
        return visitor.ask("begin_upload", **upload)["type"] != "error"

    assert not may_run_code() and not may_run_code(to_try=True)
    assert not host.ask("get_standings", **CUP)["info"]["rated"]
    host.ask("edit_tournament", entry="accounts", **CUP)
    assert may_run_code()
    host.ask("edit_tournament", entry="roster", **CUP)
    host.ask("add_entrant", name="visitor", **CUP)
    assert may_run_code()


def test_a_team_that_signs_in_on_the_page_is_still_a_bot(core):
    host = core.host()
    host.ask("create_tournament", format="league", hosted=True, **CUP)
    [team] = host.ask("add_entrant", name="tigers", **CUP)["tokens"]
    core.player(token=team["token"], human=True)
    assert not host.ask("get_player", name="tigers")["human"]
