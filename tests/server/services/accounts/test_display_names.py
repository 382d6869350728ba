# ruff: noqa: RUF001
import pytest

from sttt_server.domain.display_names import tidy
from tests.server.services.rosters.test_importing import shown


@pytest.mark.parametrize(
    "name",
    ["井字棋", "می\u200cخواهم", "👩\u200d💻", "हिन्दी", "<b>&", "שלום 7"],
)
def test_a_real_name_is_kept_as_it_is(name):
    assert tidy(name) == name


@pytest.mark.parametrize(
    "disguise",
    [
        "zoë",
        "Zoe\u0308",
        "Z\u200boë",
        "\u202eZoë",
        "Zo\u200dë",
        "Zoë\ufe0f",
        "\uff3aoë",
        "Zoë\u3164",
        "X",
        "Z\u043eë",
        "Z\u043e\u0451",
        "Z0ë",
    ],
)
def test_nobody_can_pass_for_another(sqlite_core, disguise):
    first, second = sqlite_core.player("x"), sqlite_core.player("o")
    assert first.ask("set_display_name", display_name="Zoë")["type"] == "ok"
    assert second.ask("set_display_name", display_name=disguise)["code"] == "conflict"


def test_the_hosts_choice_stands(core, players):
    core.host().ask("give_display_name", name="x", display_name="Équipe 1")
    assert players[0].ask("set_display_name", display_name="rude")["code"] == "forbidden"
    assert shown(players[1], "X") == {"X": "Équipe 1"}


def test_a_renaming_replaces_it(core, players):
    players[0].ask("set_display_name", display_name="Zoë")
    core.host().ask("rename_player", name="x", to="y")
    assert shown(players[1], "x", "y") == {}


def test_the_next_holder_of_a_name_does_not_inherit_it(core, players):
    players[0].ask("set_display_name", display_name="Zoë")
    players[0].close()
    assert shown(core.player("x"), "x") == {}
    assert players[1].ask("set_display_name", display_name="Zoë")["type"] == "ok"


def test_a_suggested_name_is_free(core):
    taken = core.player("Zoe")
    [suggestion] = taken.ask("suggest_name", display_name=" Zoë ")["names"]
    assert suggestion == {"name": "Zoe-2", "display_name": "Zoë"}


def guest_called(core, display_name):
    return core.player(display_name=display_name, human=True)


def test_a_guest_can_come_under_a_name_in_any_script(core):
    zoe = guest_called(core, " Zoë  Müller ")
    assert (zoe.name, zoe.welcome["labels"]) == ("Zoe-Muller", {"Zoe-Muller": "Zoë Müller"})
    assert guest_called(core, "House Stark").name == "The-House-Stark"


@pytest.mark.parametrize(
    "disguise",
    ["\u0412ill", "BiII", "Bi11", "\u0410dmin", "House Master", "house:3", "House 1", "House lO"],
)
def test_a_guest_cannot_come_in_disguise(sqlite_core, disguise):
    sqlite_core.player("Bill")
    refusal = sqlite_core.connect().ask("hello", versions=[1], display_name=disguise)
    assert refusal["code"] == "name_taken"


def test_a_name_is_free_again_when_its_guest_has_left(core):
    guest_called(core, "Zoë").close()
    core.settle()
    assert guest_called(core, "Zoë").welcome["labels"] == {"Zoe": "Zoë"}


def test_messages_carry_the_names_of_their_players(core):
    zoe, bot = guest_called(core, "Zoë Müller"), core.player("bot")
    labels = {"Zoe-Muller": "Zoë Müller"}
    number = bot.ask("challenge", to="zoë müller")["challenge"]
    assert zoe.expect("challenged")["labels"] == labels
    zoe.ask("accept_challenge", challenge=number)
    state = bot.expect("game_state")
    assert state["labels"] == labels
    assert bot.ask("get_lobby")["labels"] == labels
    assert bot.ask("get_game", game=state["game"])["labels"] == labels
    assert core.player().ask("watch", game=state["game"])["labels"] == labels


def test_the_handle_is_shown_only_while_two_names_could_be_confused(core, players):
    host = core.host()

    def labels():
        return host.ask("get_lobby").get("labels")

    host.ask("give_display_name", name="x", display_name="Ben Smith")
    assert labels() == {"x": "Ben Smith"}
    host.ask("give_display_name", name="o", display_name="\u0412en Smith")
    assert labels() == {"x": "Ben Smith (x)", "o": "\u0412en Smith (o)"}
    host.ask("give_display_name", name="o", display_name="ben smith")
    refusal = host.ask("get_player", name="Ben Smith")
    assert refusal["code"] == "conflict" and "Ben Smith (x), ben smith (o)" in refusal["message"]
    assert host.ask("get_player", name="Ben Smith (x)")["name"] == "x"
    host.ask("give_display_name", name="o", display_name="Bea Smith")
    assert labels() == {"x": "Ben Smith", "o": "Bea Smith"}


def test_two_classes_can_each_have_a_team_1(core):
    host = core.host()
    for handle, tournament in ("a", "monday"), ("b", "friday"):
        core.account(handle)
        host.ask("give_display_name", name=handle, display_name="Team 1")
        host.ask("create_tournament", tournament=tournament, format="swiss")
        host.ask("add_entrant", tournament=tournament, name=handle)
    assert host.ask("get_standings", tournament="friday")["labels"] == {"b": "Team 1"}
    assert host.ask("get_lobby")["labels"] == {"a": "Team 1 (a)", "b": "Team 1 (b)"}
    assert host.ask("withdraw_entrant", tournament="friday", name="team 1")["type"] == "ok"


def test_a_name_that_reads_as_another_players_handle_always_shows_its_own(core, players):
    core.account("Anna")
    core.host().ask("give_display_name", name="x", display_name="\u0410nna")
    assert players[1].ask("get_player", name="x")["labels"] == {"x": "\u0410nna (x)"}
