import pytest

from .test_reading import INPUTS, TEAMS

HANDLES = ["Los-Ninos", "Kreuz-Grosse", "JingZiQi", "Three-oClock", "Deep-Toe", "AlphaToe"]
FORM = (INPUTS / "sign-up-form.csv").read_bytes()
CLASS_A = "name,id\nBen Smith,70001\nAna Silva,70002\nCy Young,70003\nDi Prince,70004\n"
CLASS_B = "name,id\nBen Smith,80001\nEve Adams,80002\nFay Wray,80003\n"


def enter(host, content, tournament="cup", **fields):
    data = content if isinstance(content, bytes) else content.encode()
    return host.ask("enter_roster", tournament=tournament, data=data, **fields)


def tokens(host, *arguments, **fields):
    """By member, or else by handle."""
    issued = enter(host, *arguments, **fields)["tokens"]
    return {one.get("member", one["name"]): one["token"] for one in issued}


def preview(host, content, **fields):
    return host.ask("preview_roster", tournament="cup", data=content.encode(), **fields)


def changes(host, content, **fields):
    found = preview(host, content, **fields)["changes"]
    return [tuple(filter(None, change.values())) for change in found]


def standings(host, tournament="cup"):
    return host.ask("get_standings", tournament=tournament)["standings"]


def entered(host, tournament="cup"):
    return [row["name"] for row in standings(host, tournament) if row["status"] == "active"]


def shown(client, *names):
    found = client.ask("get_display_names", names=names)["names"]
    return {one["name"]: one["display_name"] for one in found}


def column(table, *titles):
    return [tuple(row[table[0].index(title)] for title in titles) for row in table[1:]]


def undo(host, tournament="cup", **fields):
    return host.ask("undo_action", tournament=tournament, **fields)


def test_real_names_get_handles_and_tokens_that_work(core, host):
    table = enter(host, FORM)["table"]
    assert table[0][:3] == ["name", "token", "display_name"]
    assert table[0][-3:] == ["Timestamp", "Email Address", "Members"]
    assert [core.player(token=row[1]).name for row in table[1:]] == entered(host) == HANDLES
    assert shown(core.host(), *HANDLES) == dict(zip(HANDLES[:5], TEAMS, strict=False))


@pytest.mark.parametrize("tournament", ["cup", "other"])
@pytest.mark.parametrize(
    "content", [FORM, CLASS_A, "name\nZoë\nalpha\n", "team\nReds\nReds\n"], ids=range(4)
)
def test_the_same_file_again_finds_the_same_accounts(host, content, tournament):
    enter(host, content)
    first = entered(host)
    assert not any(tokens(host, content, tournament).values())
    assert entered(host, tournament) == first


def test_a_stranger_gets_no_place_by_taking_a_name(core, host):
    core.account("Los-Ninos")
    core.account("squatter").ask("set_display_name", display_name="los niños")
    [issued] = enter(host, "name\nLos Niños\n")["tokens"]
    assert (issued["name"], bool(issued["token"])) == ("Los-Ninos-2", True)


def test_names_that_are_spelled_alike_in_ascii_stay_apart(host):
    enter(host, "name\nZoë\nZoé\nZoe\n")
    assert entered(host) == ["Zoe-2", "Zoe-3", "Zoe"]


def test_nobody_is_entered_if_a_name_is_reserved(host):
    refusal = enter(host, "name\nHouse Stark\nAdmin\n")
    assert refusal["message"].endswith(":\n  line 3: the name Admin is reserved")
    assert entered(host) == []


def test_a_question_enters_nobody(host):
    content = "name,group\nAna,A\nBen,B\n"
    assert preview(host, content)["choices"] == ["name", "group"]
    assert "under 'group' teams?" in enter(host, content)["message"]
    assert entered(host) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (CLASS_A, CLASS_B),
        ("name,id\nBen Smith,1\n", "name,id\nBen Smith,2\n"),
        ("name,id\nBen Smith,1\n", "name,id\nBen Jones,1\n"),
        ("name,email\nBen Smith,b@example.org\n", "name,email\nBen Smith,bs@example.org\n"),
        ("name\nBen Smith\nAna\nCy\n", "name\nBen Smith\nEve\nFay\n"),
        (
            "name,email\nBen,home@example.org\nAna,a@example.org\nCy,c@example.org\n",
            "name,email\nEve,home@example.org\nFay,f@example.org\nGil,g@example.org\n",
        ),
    ],
    ids=["numbers", "short numbers", "registers", "addresses", "names only", "siblings"],
)
def test_another_class_is_other_people(host, first, second):
    before = tokens(host, first)
    after = tokens(host, second)
    assert all(after.values())
    assert entered(host) == [*before, *after]


def test_a_namesake_has_a_row_of_his_own_in_the_grades(host):
    enter(host, CLASS_A)
    enter(host, CLASS_B)
    grades = column(host.ask("get_results", tournament="cup")["table"], "name", "id")
    assert {("Ben-Smith", "70001"), ("Ben-Smith-2", "80001")} < set(grades)


@pytest.mark.parametrize("key", ["70001", "ben@example.org"])
def test_a_new_name_is_the_same_person(host, key):
    heading = "name,email" if "@" in key else "name,student id"
    enter(host, f"{heading}\nBen Smith,{key}\n")
    newer = f"{heading}\nRobin Jones,{key}\n"
    assert changes(host, newer) == [("renamed", "Robin Jones", "Ben Smith")]
    assert tokens(host, newer) == {"Ben-Smith": None}
    assert shown(host, "Ben-Smith") == {"Ben-Smith": "Robin Jones"}
    undo(host)
    assert shown(host, "Ben-Smith") == {"Ben-Smith": "Ben Smith"}


def test_undo_restores_a_name_that_another_events_file_changed(host):
    enter(host, CLASS_A, "other")
    wrong = CLASS_A.replace("Ben Smith", "Robin Jones")
    assert ("renamed", "Robin Jones", "Ben Smith") in changes(host, wrong)
    enter(host, wrong)
    undo(host)
    assert shown(host, "Ben-Smith") == {"Ben-Smith": "Ben Smith"}


def test_a_name_that_the_host_changed_survives_the_same_file(host):
    enter(host, CLASS_A)
    host.ask("give_display_name", name="Cy-Young", display_name="Cyrus Young")
    assert changes(host, CLASS_A) == []
    enter(host, CLASS_A)
    assert shown(host, "Cy-Young") == {"Cy-Young": "Cyrus Young"}


NEWER_A = CLASS_A.replace("Ana Silva,70002", "Gil Scott,70005")


def test_a_newer_file_changes_its_own_class_only(core, host):
    ana = tokens(host, CLASS_A)["Ana-Silva"]
    enter(host, CLASS_B)
    assert changes(host, NEWER_A) == [("gone", "Ana Silva"), ("new", "Gil Scott")]
    assert preview(host, NEWER_A)["others"] == 3
    enter(host, NEWER_A)
    class_a = ["Ben-Smith", "Gil-Scott", "Cy-Young", "Di-Prince"]
    assert entered(host) == [*class_a, "Ben-Smith-2", "Eve-Adams", "Fay-Wray"]
    assert core.player(token=ana).ask("join", tournament="cup")["code"] == "forbidden"

    assert not any(tokens(host, CLASS_A).values())
    assert core.player(token=ana).ask("join", tournament="cup")["type"] == "ok"


def test_the_host_can_say_whom_a_file_replaces(host):
    enter(host, CLASS_A)
    assert changes(host, NEWER_A, replace=False) == [("new", "Gil Scott")]
    enter(host, CLASS_B, replace=True)
    assert entered(host) == ["Ben-Smith-2", "Eve-Adams", "Fay-Wray"]


def test_after_the_start_a_newer_file_withdraws_and_readmits(host):
    enter(host, CLASS_A)
    host.ask("start_tournament", tournament="cup")
    host.ask("withdraw_entrant", tournament="cup", name="Cy-Young")
    host.ask("disqualify_entrant", tournament="cup", name="Di-Prince")
    before = standings(host)
    assert changes(host, NEWER_A) == [
        ("gone", "Ana Silva"),
        ("back", "Cy Young"),
        ("new", "Gil Scott"),
    ]
    enter(host, NEWER_A)
    assert sorted(entered(host)) == ["Ben-Smith", "Cy-Young", "Gil-Scott"]
    undo(host)
    assert standings(host) == before


def test_a_wrong_file_is_taken_back_with_the_accounts_that_it_made(core, host):
    core.account("alpha")
    enter(host, CLASS_A)
    before = standings(host), host.ask("get_results", tournament="cup")["table"]
    wrong = tokens(host, "name,id\nalpha,\nBen Smith,70001\nZed Zero,90001\n", replace=True)
    undo(host)
    assert (standings(host), host.ask("get_results", tournament="cup")["table"]) == before
    assert host.ask("get_player", name="alpha")["name"] == "alpha"
    assert host.ask("get_player", name="Zed Zero")["code"] == "not_found"
    assert core.connect().ask("hello", versions=[1], token=wrong["Zed-Zero"])["code"] == "bad_token"


def test_undo_spares_an_account_that_another_event_needs(host):
    enter(host, CLASS_A)
    enter(host, CLASS_A, "other")
    undo(host)
    assert entered(host) == []
    assert host.ask("get_player", name="Ana Silva")["name"] in entered(host, "other")


def test_a_preview_changes_nothing(host):
    found = host.ask("preview_roster", data=FORM)
    assert (found["column"], len(found["entrants"])) == ("Team name", 6)
    assert host.ask("get_player", name="AlphaToe")["code"] == "not_found"


def test_adding_by_hand_leaves_the_event_open_and_the_roster_whole(core, host):
    enter(host, CLASS_A, close=False)
    host.ask("edit_tournament", tournament="cup", published=True)
    assert list(
        map(bool, tokens(host, "井字棋\nAna Silva\n", plain=True, close=False).values())
    ) == [True, False]
    assert core.player("walk-in").ask("join", tournament="cup")["type"] == "ok"
    assert ("Ana-Silva", "70002") in column(
        host.ask("get_results", tournament="cup")["table"], "name", "id"
    )
    assert changes(host, CLASS_A, replace=True) == []


def test_the_other_columns_come_back_to_the_host_alone(core, host):
    enter(host, (INPUTS / "row-for-each-student.csv").read_bytes())
    assert column(host.ask("get_results", tournament="cup")["table"], "name", "ID number") == [
        ("team01", "00123"),
        ("team01", "00124"),
        ("team02", "00125"),
        ("team02", "00126"),
    ]
    onlooker = core.player()
    assert onlooker.ask("get_results", tournament="cup")["code"] == "forbidden"
    assert onlooker.ask("get_roster", tournament="cup")["code"] == "forbidden"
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


def test_deleting_the_event_deletes_its_roster(core, host):
    enter(host, FORM)
    assert core.rows("SELECT count(*) FROM members") == [(6,)]
    host.ask("delete_tournament", tournament="cup")
    assert core.rows("SELECT count(*) FROM members") == [(0,)]
