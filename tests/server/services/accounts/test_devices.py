"""Which secrets are taken in the clear, and what a paired device may do."""

import pytest

from sttt_server.services.accounts.devices import CODE_MS, KEY_MS, MOST_DEVICES
from tests.support.core import ADMIN_TOKEN

PHONE, OTHER_PHONE = "192.0.2.7", "192.0.2.8"
WORKER = {"worker": "0" * 32, "name": "lab", "languages": []}


@pytest.fixture
def host(core):
    host = core.host()
    host.ask("create_tournament", tournament="cup", format="swiss")
    host.ask("create_tournament", tournament="class", format="swiss", hosted=True)
    return host


def new_code(core, token=ADMIN_TOKEN):
    return core.player().ask("create_pairing_code", token=token)["code"]


def trade(core, code):
    return core.connect(PHONE).hello().ask("pair_device", code=code)


def paired(core, token=ADMIN_TOKEN):
    key = trade(core, new_code(core, token))["key"]
    phone = core.connect(PHONE).hello(admin_token=key)
    phone.key = key
    return phone


def hello(core, secret, address=PHONE):
    return core.connect(address).ask("hello", versions=[1], admin_token=secret)


def test_secrets_are_refused_in_the_clear_and_taken_over_tls(core, host):
    helper = host.ask("add_helper", tournament="class", helper="desk")["token"]
    worker = host.ask("create_worker_token", name="lab")["tokens"][0]["token"]
    [team] = host.ask("add_entrant", tournament="class", name="team")["tokens"]
    versions = {"tournament": "class", "team": "team"}
    for secret in ADMIN_TOKEN, helper:
        assert "only over TLS" in hello(core, secret)["message"]
    for kind, fields in [
        ("take_work", WORKER | {"token": worker}),
        ("take_work", WORKER | {"token": ADMIN_TOKEN}),
        ("get_versions", versions | {"token": ADMIN_TOKEN}),
        ("get_versions", versions | {"token": helper}),
        ("create_pairing_code", {"token": helper}),
    ]:
        plain, encrypted = core.connect(PHONE).hello(), core.connect(PHONE).hello()
        encrypted.link.encrypted = True
        assert "only over TLS" in plain.ask(kind, **fields)["message"]
        assert encrypted.ask(kind, **fields)["type"] != "error"
    student = core.connect(PHONE).hello()
    assert student.ask("get_versions", token=team["token"], **versions)["type"] == "versions"
    assert student.ask("hello", versions=[1], token=team["token"])["code"] == "forbidden"


def test_a_paired_phone_runs_the_evening(core, host):
    phone = paired(core)
    assert phone.welcome["admin"] and phone.welcome["paired"]
    for kind, fields in [
        ("create_tournament", {"format": "swiss"}),
        *(("add_entrant", {"name": name}) for name in ("ann", "bob", "cy")),
        ("start_tournament", {}),
        ("pause_tournament", {}),
        ("withdraw_entrant", {"name": "cy"}),
    ]:
        assert phone.ask(kind, tournament="evening", **fields)["type"] != "error", kind
    assert phone.ask("reset_token", name="ann")["type"] == "tokens"


def test_it_reads_nothing_private_and_gets_no_better_key(core, host):
    host.ask("add_entrant", tournament="class", name="team")
    phone = paired(core)
    for kind, fields in [
        ("get_results", {"tournament": "cup"}),
        ("backup", {"path": str(core.folder / "copy.db")}),
        ("add_helper", {"tournament": "cup", "helper": "me"}),
        ("create_worker_token", {"name": "me"}),
        ("create_pairing_code", {"token": phone.key}),
        ("get_file", {"tournament": "class", "team": "team", "version": 1, "token": phone.key}),
        ("reset_token", {"name": "team"}),
        ("add_entrant", {"tournament": "class", "name": "newcomers"}),
    ]:
        assert (kind, phone.ask(kind, **fields).get("code")) == (kind, "forbidden")
    assert phone.ask("take_work", token=phone.key, **WORKER)["code"] == "bad_token"


def test_it_is_not_told_the_address_of_a_member(core, host):
    host.ask("enter_roster", tournament="cup", data=b"team,id,email\nTigers,17,ann@example.org")
    told = [who.ask("reset_token", name="17") for who in (host, paired(core))]
    assert [reply["type"] for reply in told] == ["tokens", "tokens"]
    assert ["ann@example.org" in str(reply) for reply in told] == [True, False]


def test_it_is_not_told_the_addresses_of_namesakes(core, host):
    roster = b"team,name,email\nTigers,Ben,one@example.org\nLions,Ben,two@example.org"
    host.ask("enter_roster", tournament="cup", data=roster)
    told = [who.ask("reset_token", name="Ben")["message"] for who in (host, paired(core))]
    assert ["example.org" in message for message in told] == [True, False]


def test_a_code_works_once_however_it_is_typed(core):
    replaced, code = new_code(core), new_code(core)
    assert hello(core, code)["code"] == "bad_token"
    assert trade(core, replaced)["code"] == "not_found"
    key = trade(core, f" {code.lower().replace('-', ' ')}\n")["key"]
    assert trade(core, code)["code"] == trade(core, key)["code"] == "not_found"
    assert hello(core, key)["paired"]
    assert "address has changed" in hello(core, key, OTHER_PHONE)["message"]


def test_codes_and_keys_expire(sqlite_core):
    core = sqlite_core
    phone, code = paired(core), new_code(core)
    core.epoch_ms += CODE_MS
    assert trade(core, code)["code"] == "not_found"
    assert phone.ask("get_switches")["type"] == "switches"
    core.epoch_ms += KEY_MS - CODE_MS
    assert phone.ask("get_switches")["code"] == hello(core, phone.key)["code"] == "bad_token"
    assert core.host().ask("get_devices")["devices"] == []


def test_a_removed_device_is_out_at_its_next_request(core, host):
    lost, kept, closed = paired(core), paired(core), paired(core)
    closed.ask("unpair_device", key=closed.key)
    first, _ = host.ask("get_devices")["devices"]
    for _ in range(2):
        assert host.ask("remove_device", device=first["device"])["type"] == "ok"
    replies = [phone.ask("get_switches").get("code") for phone in (lost, kept, closed)]
    assert replies == ["bad_token", None, "bad_token"]


def test_a_helpers_phone_has_the_helpers_rights_for_as_long_as_the_helper(core, host):
    phone = paired(core, host.ask("add_helper", tournament="cup", helper="desk")["token"])
    [device] = host.ask("get_devices")["devices"]
    assert (device["helper"], device["address"], phone.welcome["helps"]) == ("desk", PHONE, "cup")
    phone.ask("add_entrant", tournament="cup", name="ann")
    assert host.ask("get_tournament_log", tournament="cup")["entries"][-1]["by"] == "helper desk"
    assert phone.ask("add_entrant", tournament="class", name="ann")["code"] == "forbidden"
    host.ask("remove_helper", tournament="cup", helper="desk")
    assert phone.ask("add_entrant", tournament="cup", name="bob")["code"] == "bad_token"


def test_a_token_has_only_so_many_devices(sqlite_core):
    for _ in range(MOST_DEVICES):
        trade(sqlite_core, new_code(sqlite_core))
    assert new_code(sqlite_core) == "forbidden"
