"""Getting back in by a short code, or by asking the host."""

import pytest

from sttt_server.services.accounts import signing_in
from tests.server.services.contest.support import Contest, done
from tests.server.services.rosters.test_importing import tokens
from tests.server.services.rosters.test_members import CLASS, team_of

MINUTE = 60_000


def hello_with(core, token):
    return core.connect().ask("hello", versions=[1], token=token)


def code_of(core, token):
    return done(core.player().ask("create_sign_in_code", token=token))["code"]


def answer_to(asker, asked):
    return asker.ask("get_sign_in_answer", token=asked["token"])["answer"]


def test_a_code_works_once_and_leaves_the_first_device_its_token(core):
    ada, phone = core.account("ada"), core.player()
    code = code_of(core, ada.token)
    token = phone.ask("use_sign_in_code", code=f" {code.lower().replace('-', ' ')} ")["token"]
    assert phone.ask("use_sign_in_code", code=code)["code"] == "not_found"
    for each in (token, ada.token):
        welcome = hello_with(core, each)
        assert (welcome["name"], welcome["token"]) == ("ada", each)


def test_a_code_ends_with_time_or_with_a_newer_one(sqlite_core):
    core = sqlite_core
    ada, phone = core.account("ada"), core.player()
    older, newer = code_of(core, ada.token), code_of(core, ada.token)
    assert phone.ask("use_sign_in_code", code=older)["code"] == "not_found"
    core.restart(down_ms=10 * MINUTE)
    assert core.player().ask("use_sign_in_code", code=newer)["code"] == "not_found"


def test_an_address_has_few_guesses_and_then_not_even_a_right_one(start_core):
    core = start_core(failed_logins_per_minute=3)
    code = code_of(core, core.account("ada").token)
    guessers = [core.connect("192.0.2.7").hello() for _ in range(4)]
    tries = ["2222-2222", "2222-2223", "2222-2224", code]
    replies = [
        one.ask("use_sign_in_code", code=each) for one, each in zip(guessers, tries, strict=True)
    ]
    assert [reply["code"] for reply in replies] == ["not_found"] * 3 + ["limit_exceeded"]
    assert "token" in core.connect("192.0.2.8").hello().ask("use_sign_in_code", code=code)


@pytest.mark.parametrize("request_type", ["reset_token", "erase_player"])
def test_every_device_ends_with_the_players_token(core, request_type):
    phone, token = core.player(), core.account("ada").token
    tokens = []
    for _ in range(2):  # the second device gets its code from the first
        token = phone.ask("use_sign_in_code", code=code_of(core, token))["token"]
        tokens.append(token)
    unused = code_of(core, token)
    done(core.host().ask(request_type, name="ada"))
    assert [hello_with(core, each)["code"] for each in tokens] == ["bad_token"] * 2
    assert phone.ask("use_sign_in_code", code=unused)["code"] == "not_found"
    core.submit(signing_in.forget_the_old)
    core.settle()
    assert core.rows("SELECT * FROM device_tokens") == []


def test_a_devices_token_hands_a_bot_in(core):
    cup = Contest(core).enter("ada")
    code = code_of(core, cup.token("ada"))
    token = core.player().ask("use_sign_in_code", code=code)["token"]
    assert core.player().ask("get_versions", tournament="cup", token=token)["team"] == "ada"


def test_the_host_lets_somebody_back_in(core):
    zoe, phone, host = core.player(display_name="Zoë Müller"), core.player(), core.host()
    asked = phone.ask("ask_to_sign_in", name="zoë müller")
    assert answer_to(phone, asked) == "waiting"
    assert hello_with(core, asked["token"])["code"] == "bad_token"
    assert phone.ask("approve_sign_in", number=asked["number"])["code"] == "forbidden"
    listed = host.ask("get_sign_in_requests")
    [request] = listed["requests"]
    assert (request["number"], listed["labels"]) == (asked["number"], {zoe.name: "Zoë Müller"})
    done(host.ask("approve_sign_in", number=request["number"]))
    assert host.ask("approve_sign_in", number=request["number"])["code"] == "not_found"
    assert answer_to(phone, asked) == "approved"
    assert [hello_with(core, one)["name"] for one in (asked["token"], zoe.token)] == [zoe.name] * 2
    assert host.ask("get_audit")["entries"][0]["subject"] == "Zoë Müller"


def test_a_request_that_is_refused_or_left_lets_nobody_in(sqlite_core):
    core = sqlite_core
    core.account("ada")
    phone = core.player()
    refused, left = (phone.ask("ask_to_sign_in", name="ada") for _ in range(2))
    done(core.host().ask("refuse_sign_in", number=refused["number"]))
    assert answer_to(phone, refused) == "refused"
    core.restart(down_ms=15 * MINUTE)
    assert answer_to(core.player(), left) == "expired"
    for asked in (refused, left):
        assert core.host().ask("approve_sign_in", number=asked["number"])["code"] == "not_found"
        assert hello_with(core, asked["token"])["code"] == "bad_token"


def test_only_the_host_learns_whether_anybody_has_the_name(sqlite_core):
    host, stranger = sqlite_core.host(), sqlite_core.player()
    host.ask("create_tournament", tournament="cup", format="swiss")
    tokens(host, CLASS)
    asked = [stranger.ask("ask_to_sign_in", name=name) for name in ("Mei", "Adam")]
    assert [answer_to(stranger, done(one)) for one in asked] == ["waiting", "waiting"]
    listed = host.ask("get_sign_in_requests")["requests"]
    assert {one["asked_for"]: len(one["candidates"]) for one in listed} == {"Mei": 1, "Adam": 0}
    assert host.ask("approve_sign_in", number=asked[1]["number"])["code"] == "conflict"


def test_the_host_says_which_namesake_it_is(sqlite_core):
    core, host = sqlite_core, sqlite_core.host()
    for handle in ("first", "second", "other"):
        core.account(handle)
    for handle in ("first", "second"):
        host.ask("give_display_name", name=handle, display_name="Ben Smith")
    asked = core.player().ask("ask_to_sign_in", name="Ben Smith")
    for choice in ({}, {"name": "other"}):
        assert host.ask("approve_sign_in", number=asked["number"], **choice)["code"] == "conflict"
    done(host.ask("approve_sign_in", number=asked["number"], name="second"))
    assert hello_with(core, asked["token"])["name"] == "second"


def test_one_address_cannot_fill_the_hosts_list(sqlite_core, monkeypatch):
    monkeypatch.setattr(signing_in, "MOST_REQUESTS_AT_AN_ADDRESS", 2)
    sqlite_core.account("ada")
    pest, other = (sqlite_core.connect(f"192.0.2.{last}").hello() for last in (7, 8))
    replies = [pest.ask("ask_to_sign_in", name="ada") for _ in range(3)]
    assert replies[-1]["code"] == "limit_exceeded"
    done(other.ask("ask_to_sign_in", name="ada"))


def test_a_member_of_a_team_gets_back_in_as_that_member(core):
    host, phone = core.host(), core.player()
    host.ask("create_tournament", tournament="cup", format="swiss")
    held = tokens(host, CLASS)
    asked = phone.ask("ask_to_sign_in", name="Reds")
    [request] = host.ask("get_sign_in_requests")["requests"]
    members = {one["member_name"]: one["member"] for one in request["candidates"]}
    assert list(members) == ["Ines", "Mei", "Sam"]
    done(host.ask("approve_sign_in", number=asked["number"], member=members["Mei"]))
    by_own_name = phone.ask("ask_to_sign_in", name="tomás")
    done(host.ask("approve_sign_in", number=by_own_name["number"]))
    by_code = phone.ask("use_sign_in_code", code=code_of(core, held["Mei"]))
    devices = [one["token"] for one in (asked, by_code, by_own_name)]

    done(host.ask("move_member", tournament="cup", member="Mei", team="Blues"))
    assert [team_of(core, token) for token in devices] == ["Blues"] * 3
    done(host.ask("reset_token", name="Mei"))
    assert [team_of(core, token) for token in devices] == ["bad_token", "bad_token", "Blues"]
