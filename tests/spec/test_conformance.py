"""The server passes the specification's cases, and every case can fail."""

import json
import socket

import pytest
import trustme

from sttt_spec.conformance import load_cases, run_cases
from tests.spec.faulty_server import faulty_server
from tests.support.server import sttt

CASES = {case.number: case for case in load_cases()}
GROUPS = sorted({number.split(".")[0] for number in CASES})


def problems(port, numbers, **options):
    verdicts = run_cases("127.0.0.1", port, [CASES[number] for number in numbers], **options)
    return {verdict.number: verdict.problem for verdict in verdicts if verdict.problem}


@pytest.mark.parametrize("group", GROUPS)
def test_the_server_conforms(start_server, database, group):
    server = start_server(*(["--database", database] if database else []))
    numbers = [number for number in CASES if number.startswith(f"{group}.")]
    assert problems(server.port, numbers, timeout_s=60) == {}


def change(type, **fields):
    return lambda message: [message | fields if message["type"] == type else message]


def twice(type):
    return lambda message: [message] * (1 + (message["type"] == type))


def recode(old, new):
    return lambda message: [message | {"code": new} if message.get("code") == old else message]


# Each fault, and the cases that are there to catch it.
FAULTS = [
    (twice("pong"), "1.1 3.1"),
    (change("welcome", version=2), "1.2 2.1 2.2"),
    (recode("frame_too_large", "bad_frame"), "1.3"),
    (recode("bad_frame", "bad_message"), "1.4 1.5 1.6"),
    (change("moved", move=1), "1.7"),
    (recode("bad_message", "illegal_move"), "1.8 1.9 2.5 3.5"),
    (change("error", versions=None), "2.3"),
    (change("error", fatal=False), "2.4 2.6 2.7 2.8 2.9 8.6 8.7"),
    (change("pong", re=1), "3.2"),
    (change("error", message="bad request"), "3.3 3.4"),
    (recode("unknown_game", "not_found"), "3.6"),
    (change("game_state", rules="classic"), "4.1 4.2"),
    (twice("game_state"), "4.3 4.6"),
    (recode("terms_differ", "conflict"), "4.4"),
    (lambda m: [m, {"type": "draw_declined", "game": "1"}] if m["type"] == "ok" else [m], "4.5"),
    (recode("replaced", "kicked"), "4.7 8.3"),
    (change("your_turn", legal=list(range(81))), "5.1 6.1"),
    (twice("your_turn"), "5.2 8.1 8.2"),
    (recode("stale_move", "not_your_turn"), "5.3 5.4"),
    (twice("moved"), "5.5"),
    (recode("forbidden", "unknown_game"), "5.6 5.9"),
    (recode("game_finished", "stale_move"), "5.7 7.5"),
    (change("moved", game="1"), "5.8"),
    (change("game_over", reason="resign"), "6.2 6.3 6.4 6.5 6.6 7.6 8.5 9.1 9.2"),
    (change("moved", time_left={"x": 600_000, "o": 600_000}), "7.1 7.2 7.3 7.4"),
    (twice("game_over"), "8.4"),
    (change("challenge_over", reason="left"), "9.3 9.4"),
    (recode("forbidden", "conflict"), "3.7 9.11 9.12"),
    (change("room", rules=None), "4.8"),
    (change("game_state", opening_plies=0), "9.5"),
    (change("presence", connected=True), "9.6"),
    (change("game_over", crashed=False, unrated=None), "9.7 9.9"),
    (twice("challenged"), "9.8"),
    (change("welcome", limits={}), "9.10"),
]


def test_every_case_can_fail(server):
    assert sorted(number for _, numbers in FAULTS for number in numbers.split()) == sorted(CASES)
    for fault, numbers in FAULTS:
        with faulty_server(server.port, fault) as port:
            assert list(problems(port, numbers.split())) == numbers.split()


def test_a_server_may_say_more_than_the_specification(server):
    with faulty_server(server.port, lambda m: [{"type": "later"}, m | {"later": 1}]) as port:
        assert problems(port, ["1.1", "2.6", "5.2", "8.1"]) == {}


def test_a_message_of_the_wrong_shape_fails_any_case(server):
    with faulty_server(server.port, change("welcome", token=b"bin")) as port:
        assert "malformed" in problems(port, ["3.6"])["3.6"]


def test_a_server_that_needs_whole_frames_fails(server):
    def lose_pieces(data):
        return data if len(data) >= 4 + int.from_bytes(data[:4]) else b"\0\0\0\0"

    with faulty_server(server.port, pass_on=lose_pieces) as port:
        # On a busy machine a frame's bytes may all arrive together, but not in every case.
        found = problems(port, ["3.1", "3.3", "3.4", "3.5", "5.3"])
    assert found and all("one byte at a time" in problem for problem in found.values())


def test_a_silent_server_fails_in_the_time_given():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "no answer" in problems(silent.getsockname()[1], ["2.1"], timeout_s=0.1)["2.1"]


def test_the_command_reports_and_exits_by_the_result(server):
    done = server.sttt("check-server", "--case", "3", "--case", "5.1")
    assert done.returncode == 0 and done.stdout.endswith("8 passed, 0 failed.\n")
    with faulty_server(server.port, change("welcome", version=2, name="\x1b[2J")) as port:
        address = ("--server", f"127.0.0.1:{port}", "--case", "2.1")
        done, as_json = sttt("check-server", *address), sttt("check-server", *address, "--json")
    assert done.returncode == as_json.returncode == 1
    assert "FAIL 2.1" in done.stdout and "`version` should be 1" in done.stdout
    assert "\x1b" not in done.stdout
    assert json.loads(as_json.stdout)["conforms"] is False


def test_the_command_speaks_tls(start_server, tmp_path):
    authority, both = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = start_server("--tls-cert", both, "--tls-key", both)
    command = ("check-server", "--server", f"tls://{server.address}", "--case", "1.3")
    assert sttt(*command, "--tls-ca", tmp_path / "ca.pem").returncode == 0
    assert "certificate" in sttt(*command).stderr


def test_the_command_names_an_address_where_nothing_listens():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        done = sttt("check-server", "--server", address)
    assert done.returncode == 1 and done.stderr.startswith(f"Error: cannot connect to '{address}'")


@pytest.mark.parametrize("flags", [("--server", "127.0.0.1:port"), ("--case", "12.1")])
def test_a_wrong_command_line_is_named(server, flags):
    done = server.sttt("check-server", *flags)
    assert done.returncode == 2 and flags[1] in done.stderr
