import pytest

from tests.server.services.contest.support import Contest, Worker, done

from .test_importing import changes, column, enter, entered, preview, tokens, undo

CLASS = (
    "team,name,email\n"
    "Reds,Ines,ines@example.org\nReds,Mei,mei@example.org\nReds,Sam,sam@example.org\n"
    "Blues,Tomás,tomas@example.org\nBlues,Ravi,ravi@example.org\n"
)
MEI_MOVES = CLASS.replace("Reds,Mei", "Blues,Mei")


def team_of(core, token):
    reply = core.connect().ask("hello", versions=[1], token=token)
    return reply.get("name") or reply["code"]


def teams_of(core, held):
    return [team_of(core, token) for token in held.values()]


def test_each_member_has_a_token_for_the_team(core, host):
    held = tokens(host, CLASS)
    assert list(held) == ["Ines", "Mei", "Sam", "Tomás", "Ravi"]
    assert len(set(held.values())) == 5
    assert teams_of(core, held) == ["Reds"] * 3 + ["Blues"] * 2


@pytest.mark.parametrize("how", ["by a newer file", "by one row", "by hand"])
def test_a_move_touches_nobody_else_and_can_be_undone(core, host, how):
    held = tokens(host, CLASS)
    mei, ravi = (core.player(token=held[name]) for name in ("Mei", "Ravi"))
    if how == "by hand":
        done(host.ask("move_member", tournament="cup", member="mei", team="blues"))
    else:
        file = MEI_MOVES if how == "by a newer file" else "team,email\nBlues,mei@example.org\n"
        [(kind, _, *teams)] = changes(host, file)
        assert (kind, teams) == ("moved", ["Blues", "Reds"])
        assert not any(tokens(host, file).values())
    assert mei.expect("error")["code"] == "kicked"
    assert ravi.ask("ping")["type"] == "pong"
    assert teams_of(core, held) == ["Reds", "Blues", "Reds", "Blues", "Blues"]
    mei = core.player(token=held["Mei"])
    done(undo(host))
    assert mei.expect("error")["code"] == "kicked"
    assert teams_of(core, held) == ["Reds"] * 3 + ["Blues"] * 2


def test_an_import_is_not_undone_from_under_a_later_one(host):
    enter(host, CLASS)
    [first] = host.ask("get_tournament_log", tournament="cup")["entries"][-1:]
    enter(host, MEI_MOVES)
    assert "undo that first" in undo(host, action=first["number"])["message"]


def test_a_member_who_is_gone_is_shut_out_until_they_return(core, host):
    held = tokens(host, CLASS)
    without = CLASS.replace("Reds,Sam,sam@example.org\n", "")
    assert changes(host, without) == [("gone", "Sam", "Reds")]
    enter(host, without)
    assert team_of(core, held["Sam"]) == "bad_token"
    assert not any(tokens(host, CLASS).values())
    assert team_of(core, held["Sam"]) == "Reds"


def test_a_team_that_keeps_its_members_keeps_its_account(core, host):
    held = tokens(host, CLASS)
    swapped = CLASS.replace("Reds", "Greens").replace("Blues", "Reds")
    assert changes(host, swapped) == [("renamed", "Greens", "Reds"), ("renamed", "Reds", "Blues")]
    enter(host, swapped)
    assert teams_of(core, held) == ["Reds"] * 3 + ["Blues"] * 2


def test_each_class_has_its_own_team_of_that_name(core, host):
    enter(host, CLASS)
    other = tokens(host, "team,name\nReds,Ann\nReds,Bo\nBlues,Cy\n")
    assert teams_of(core, other) == ["Reds-2", "Reds-2", "Blues-2"]
    enter(host, "team,name\nReds,Ann\nBlues,Bo\nBlues,Cy\n")
    assert teams_of(core, other) == ["Reds-2", "Blues-2", "Blues-2"]
    assert sorted(entered(host)) == ["Blues", "Blues-2", "Reds", "Reds-2"]


def test_a_lost_token_is_replaced_for_one_member(core, host):
    held = tokens(host, CLASS)
    ines = core.player(token=held["Ines"])
    [new] = host.ask("reset_token", name="mei@example.org")["tokens"]
    assert ines.ask("ping")["type"] == "pong"
    assert teams_of(core, held)[:3] == ["Reds", "bad_token", "Reds"]
    assert (new["member"], team_of(core, new["token"])) == ("Mei", "Reds")

    table = host.ask("get_roster", tournament="cup", tokens=[*held.values(), new["token"]])["table"]
    assert dict(column(table, "member", "token")) == held | {"Mei": new["token"]}


def test_namesakes_are_not_guessed_between(host):
    enter(host, "team,name,id\nReds,Ben,70001\nBlues,Ben,70002\nGreens,Cy,70003\n")
    move = {"tournament": "cup", "team": "Greens"}
    assert "say 70001 or 70002" in host.ask("move_member", member="Ben", **move)["message"]
    done(host.ask("move_member", member="70002", **move))
    assert entered(host) == ["Reds", "Greens"]


def test_a_teams_own_token_goes_on_working(core, host):
    shared = tokens(host, "team\nReds\nBlues\n")
    assert "The shared token of Reds goes on working" in preview(host, CLASS)["notes"][0]
    held = tokens(host, CLASS)
    assert team_of(core, shared["Reds"]) == team_of(core, held["Mei"]) == "Reds"


def test_a_helper_cannot_get_into_a_team(core, host):
    enter(host, CLASS)
    token = host.ask("add_helper", tournament="cup", helper="desk")["token"]
    helper = core.player(admin_token=token)
    assert enter(helper, CLASS + "Reds,Spy,spy@example.org\n")["code"] == "forbidden"
    assert (
        helper.ask("move_member", tournament="cup", member="Mei", team="Blues")["code"]
        == "forbidden"
    )
    done(enter(helper, CLASS + "Greens,Gil,gil@example.org\n"))


def test_the_record_says_which_member_handed_in_or_switched(core):
    contest = Contest(core)
    contest.tokens |= tokens(contest.host, CLASS)
    for member in "Ines", "Mei":
        contest.hand_in(member)
        Worker(contest).build()
    done(contest.as_team("Sam", "use_version", version=1))
    record = contest.ask("get_tournament_log")["entries"]
    assert [entry["by"] for entry in record[-3:]] == ["member Ines", "member Mei", "member Sam"]

    enter(contest.host, MEI_MOVES)
    assert contest.as_team("Mei", "get_versions", team="Reds")["team"] == "Blues"
    assert contest.as_team("Mei", "get_file", version=1)["code"] == "not_found"


def test_a_token_opens_the_team_of_each_event(core):
    first, second = Contest(core), Contest(core, name="next")
    held = tokens(first.host, CLASS)
    held |= {"Zoe": tokens(first.host, MEI_MOVES + "Reds,Zoe,zoe@example.org\n", "next")["Zoe"]}
    first.tokens = second.tokens = held
    assert [one.as_team("Mei", "get_versions")["team"] for one in (first, second)] == [
        "Reds",
        "Blues",
    ]
    assert second.as_team("Zoe", "get_versions")["team"] == "Reds"
    assert first.as_team("Zoe", "get_versions")["code"] == "forbidden"


def test_a_later_stage_has_the_same_members(core):
    contest = Contest(core, games_per_pairing=1)
    contest.tokens |= tokens(contest.host, CLASS)
    contest.enter("Ines", "Ravi").start()
    Worker(contest).play_all()
    core.wait(1000)
    done(
        contest.host.ask(
            "create_tournament", tournament="final", format="knockout", seed_from=["cup"]
        )
    )
    table = contest.host.ask("get_roster", tournament="final", tokens=[contest.tokens["Mei"]])[
        "table"
    ]
    assert ("Reds", "Mei", contest.tokens["Mei"]) in column(table, "name", "member", "token")

    done(contest.host.ask("move_member", tournament="final", member="Mei", team="Blues"))
    for tournament, blues in ("cup", []), ("final", ["Mei"]):
        table = contest.host.ask("get_roster", tournament=tournament)["table"]
        found = [member for team, member in column(table, "name", "member") if team == "Blues"]
        assert (found, len(table)) == (["Tomás", "Ravi", *blues], 6)


def test_a_helper_cannot_get_into_an_account_by_making_it_a_team(core, host):
    enter(host, "name,email\nAnn Lee,ann@example.org\n")
    helper = core.player(admin_token=host.ask("add_helper", tournament="cup", helper="d")["token"])
    reply = enter(helper, "team,name,email\nAnn Lee,Ann Lee,ann@example.org\n")
    assert reply.get("code") == "forbidden"


def test_a_member_sees_the_event_from_a_device_that_was_let_in(core, host):
    phone, token = core.player(), tokens(host, CLASS)["Mei"]
    code = phone.ask("create_sign_in_code", token=token)["code"]
    phone.ask("unlock", tokens=[phone.ask("use_sign_in_code", code=code)["token"]])
    done(phone.ask("get_standings", tournament="cup"))


def test_a_members_token_does_not_show_an_event_that_they_entered_alone(core, host):
    """A helper could get that token by listing their address in a new team."""
    enter(host, "name,email\nMei,mei@example.org\n", "other")
    onlooker = core.player()
    onlooker.ask("unlock", tokens=[tokens(host, CLASS)["Mei"]])
    assert onlooker.ask("get_standings", tournament="other").get("code") == "forbidden"


def test_undoing_an_import_loses_no_draft(core):
    contest = Contest(core)
    contest.tokens |= tokens(contest.host, CLASS)
    draft = {"draft": "a" * 16, "revision": 0, "file_name": "bot.py", "data": b"an hour's work"}
    done(contest.as_team("Mei", "save_draft", **draft))
    done(undo(contest.host))
    contest.tokens |= tokens(contest.host, CLASS)
    assert len(contest.as_team("Mei", "get_drafts")["drafts"]) == 1


def test_an_outsiders_token_gets_no_notice_and_no_names(core):
    contest = Contest(core)
    enter(contest.host, CLASS)
    done(contest.ask("post_notice", text="Reds, come and see me"))
    assert "come and see" not in str(contest.as_team("eve", "get_versions"))
    replies = [contest.as_team("eve", "get_bot_reports", opponent=one) for one in ("Reds", "Pinks")]
    assert [reply.get("reports") for reply in replies] == [[], []]
