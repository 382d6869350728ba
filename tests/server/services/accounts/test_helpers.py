import pytest

from sttt_protocol.messages import REQUESTS, HostRequest
from sttt_server.services.accounts.helpers import HELPERS_MAY
from tests.spec.prose import PAGES


@pytest.fixture
def host(core):
    host = core.host()
    for name in "cup", "other":
        host.ask("create_tournament", tournament=name, format="swiss")
    return host


@pytest.fixture
def helper(core, host):
    return core.player(admin_token=host.ask("add_helper", tournament="cup", helper="desk")["token"])


def test_the_record_says_who_did_what(core, host, helper):
    assert helper.welcome["helps"] == "cup"
    helper.ask("add_entrant", tournament="CUP", name="alpha")
    host.ask("withdraw_entrant", tournament="cup", name="alpha")
    guest = core.player("beta")
    for player in guest, core.player("gamma"):
        player.ask("join", tournament="cup")
    host.ask("start_tournament", tournament="cup")
    guest.ask("withdraw", tournament="cup")
    entries = helper.ask("get_tournament_log", tournament="cup")["entries"]
    assert [(entry["action"], entry.get("by")) for entry in entries] == [
        ("create", "host"),
        ("add_helper", "host"),
        ("add", "helper desk"),
        ("withdraw", "host"),
        ("start", "host"),
        ("withdraw", None),
        ("finish", None),
    ]


def test_it_is_good_for_one_tournament_and_little_else(helper):
    for kind, fields in [
        ("add_entrant", {"tournament": "other", "name": "alpha"}),
        ("get_results", {"tournament": "other"}),
        ("preview_roster", {"data": b"name\nalpha"}),
        ("add_helper", {"tournament": "cup", "helper": "more"}),
        ("delete_tournament", {"tournament": "cup"}),
        ("reset_token", {"name": "alpha"}),
        ("get_connections", {}),
        ("drain", {}),
    ]:
        assert (kind, helper.ask(kind, **fields)["code"]) == (kind, "forbidden")


@pytest.mark.parametrize("how", ["remove_helper", "add_helper", "delete_tournament"])
def test_a_withdrawn_token_stops_working_at_once(host, helper, how):
    host.ask(how, tournament="cup", **({} if how == "delete_tournament" else {"helper": "desk"}))
    host.ask("create_tournament", tournament="cup", format="swiss")
    assert helper.ask("get_results", tournament="cup")["code"] == "bad_token"


def test_its_rights_stay_with_the_event_when_another_takes_the_name(host, helper):
    host.ask("cancel_tournament", tournament="cup")
    host.ask("create_tournament", tournament="cup", format="swiss")
    assert helper.ask("get_results", tournament="cup")["code"] == "forbidden"
    assert helper.ask("add_entrant", tournament="cup", name="ann")["code"] == "forbidden"
    assert helper.ask("get_results", tournament="cup-cancelled-1")["type"] == "results"


def test_the_spec_lists_what_a_helper_may_do():
    page = PAGES["hosting/access.md"]
    listed = page.partition("it allows")[2].partition("Any other")[0].split("`")[1::2]
    assert {REQUESTS[name] for name in listed} == set(HELPERS_MAY)
    assert all(issubclass(kind, HostRequest) for kind in HELPERS_MAY)


def test_a_helpers_name_is_the_same_in_any_letter_case(sqlite_core):
    host = sqlite_core.host()
    host.ask("create_tournament", tournament="cup", format="swiss")
    for name in ("Ann", "ann"):
        host.ask("add_helper", tournament="cup", helper=name)
    assert host.ask("get_helpers", tournament="cup")["helpers"] == ["Ann"]
    sqlite_core.account("ann")
    assert host.ask("erase_player", name="ann")["type"] == "erased"
    assert host.ask("remove_helper", tournament="cup", helper="ANN")["type"] == "ok"
