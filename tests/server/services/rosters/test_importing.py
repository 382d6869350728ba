import pytest

from .test_reading import INPUTS, TEAMS

WIRE_NAMES = ["Los-Ninos", "Kreuz-Grosse", "JingZiQi", "Three-oClock", "Deep-Toe", "AlphaToe"]
FORM = (INPUTS / "sign-up-form.csv").read_bytes()


@pytest.fixture
def host(core):
    host = core.host()
    for name in "cup", "other":
        host.ask("create_tournament", tournament=name, format="swiss")
    return host


def enter(host, content, tournament="cup", **fields):
    data = content if isinstance(content, bytes) else content.encode()
    return host.ask("enter_roster", tournament=tournament, data=data, **fields)


def entered(host, tournament="cup"):
    return [row["name"] for row in host.ask("get_standings", tournament=tournament)["standings"]]


def shown(client, *names):
    found = client.ask("get_display_names", names=names)["names"]
    return {one["name"]: one["display_name"] for one in found}


def test_real_names_get_names_for_the_wire_and_tokens_that_work(core, host):
    headings, *rows = enter(host, FORM)["table"]
    assert headings == ["name", "token", "display_name", "Timestamp", "Email Address", "Members"]
    assert [core.player(token=row[1]).name for row in rows] == entered(host) == WIRE_NAMES
    assert shown(core.player(), *WIRE_NAMES) == dict(zip(WIRE_NAMES[:5], TEAMS, strict=False))


@pytest.mark.parametrize("tournament", ["cup", "other"])
def test_the_same_file_again_finds_the_same_accounts(host, tournament):
    enter(host, FORM)
    again = enter(host, FORM, tournament)
    assert [(one["name"], one["token"]) for one in again["tokens"]] == [
        (n, None) for n in WIRE_NAMES
    ]
    assert entered(host, tournament) == WIRE_NAMES


def test_a_stranger_gets_no_place_by_taking_a_name(core, host):
    core.account("Los-Ninos")
    core.account("squatter").ask("set_display_name", display_name="los niños")
    [issued] = enter(host, "name\nLos Niños\n")["tokens"]
    assert (issued["name"], bool(issued["token"])) == ("Los-Ninos-2", True)
    assert shown(host, "Los-Ninos", "Los-Ninos-2") == {"Los-Ninos-2": "Los Niños"}


def test_names_that_are_spelled_alike_in_ascii_stay_apart(host):
    enter(host, "name\nZoë\nZoé\nZoe\n")
    assert entered(host) == ["Zoe-2", "Zoe-3", "Zoe"]


def test_nobody_is_entered_if_one_could_pass_for_another(host):
    enter(host, "name\nalpha\n")
    refusal = enter(host, "name,display name\nbeta,Béta\ngamma,al\u200dpha\ndelta,\u202eBÉTA\n")
    assert refusal["code"] == "conflict"
    assert "line 3: al\u200dpha could be taken for the entrant alpha" in refusal["message"]
    assert "line 4: BÉTA could be taken for the entrant beta" in refusal["message"]
    assert entered(host) == ["alpha"]
    assert host.ask("get_player", name="beta")["code"] == "not_found"


def test_a_preview_changes_nothing(host):
    preview = host.ask("preview_roster", data=FORM)
    assert (preview["column"], len(preview["entrants"])) == ("Team name", 6)
    assert host.ask("get_player", name="AlphaToe")["code"] == "not_found"


def test_adding_by_hand_leaves_the_event_open(core, host):
    enter(host, "井字棋\n", plain=True, close=False)
    assert core.player("walk-in").ask("join", tournament="cup")["type"] == "ok"


def test_the_other_columns_come_back_to_the_host_alone(core, host):
    enter(host, (INPUTS / "row-for-each-student.csv").read_bytes())
    headings, *rows = host.ask("get_results", tournament="cup")["table"]
    pairs = [(row[headings.index("name")], row[headings.index("ID number")]) for row in rows]
    assert pairs == [
        ("team01", "00123"),
        ("team01", "00124"),
        ("team02", "00125"),
        ("team02", "00126"),
    ]
    onlooker = core.player()
    assert onlooker.ask("get_results", tournament="cup")["code"] == "forbidden"
    public = (
        onlooker.ask("get_standings", tournament="cup"),
        onlooker.ask("get_player", name="team01"),
    )
    assert "00123" not in repr(public)


def test_long_results_come_in_pages(host):
    for part in "ab":
        enter(host, "name,essay\n" + "".join(f"{part}{n},{'e' * 99_000}\n" for n in range(4)))
    first = host.ask("get_results", tournament="cup")
    second = host.ask("get_results", tournament="cup", cursor=first["next"])
    assert [row[1] for row in first["table"] + second["table"]] == ["name", *entered(host)]
    assert "next" not in second
