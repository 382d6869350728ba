"""`sttt check` passes sound bots of every kind, and each case catches a bot broken for it."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from sttt_client.local.check.cases import CASES
from tests.support.server import sttt

HERE = Path(__file__).parent
ROOMY = ("--clock", "20s/move", "--patience", "20")


def wire_bot(fault):
    return f"tcp:{shlex.join([sys.executable, str(HERE / 'wire_bot.py'), fault])}"


def contest_bot(dialect, *fault):
    return (
        f"{dialect}:{shlex.join([sys.executable, str(HERE / 'contest_bot.py'), dialect, *fault])}"
    )


def python_bot(folder, body):
    path = folder / "bot.py"
    path.write_text(f"import time\n\ndef choose_move(turn):\n    {body}\n")
    return path


def check(bot, *flags):
    """The verdicts by case number."""
    done = sttt("check", bot, "--json", *flags)
    report = json.loads(done.stdout)
    verdicts = {case["number"]: case for case in report["cases"]}
    conforms = all(case["verdict"] != "fail" for case in verdicts.values())
    assert (report["conforms"], done.returncode) == (conforms, 0 if conforms else 1), done.stderr
    return verdicts


def not_passed(verdicts):
    return {n: case["verdict"] for n, case in verdicts.items() if case["verdict"] != "pass"}


BROKEN_ON_THE_WIRE = [
    (1, "little-endian", "big-endian"),
    (2, "misspells", "did you mean `move`?"),
    (3, "rows-and-columns", "row * 9 + column"),
    (4, "always-opens", "that cell is taken"),
    (5, "slow", "had not moved"),
    (6, "counts-plies", "stale_move"),
    (7, "no-free-moves", "illegal"),
    (8, "no-five-boards", "what is five_boards?"),
    (9, "no-void", "what is void?"),
    (10, "trusts-recv", "it exited"),
    (11, "one-frame-a-read", "had not moved"),
    (12, "narrow-integers", "unknown msgpack tag"),
    (13, "no-unknown-fields", "AssertionError"),
    (14, "no-unknown-types", "what is added_later?"),
    (15, "latest-game", "a server refuses"),
    (16, "first-game", "a server refuses"),
]


def test_every_case_has_a_broken_bot():
    can_fail = [number for number, case in enumerate(CASES, 1) if not case.advisory]
    assert [number for number, _, _ in BROKEN_ON_THE_WIRE] == can_fail


@pytest.mark.parametrize(("number", "fault", "evidence"), BROKEN_ON_THE_WIRE)
def test_a_case_catches_its_broken_bot(number, fault, evidence):
    waits_for_nothing = evidence == "had not moved"
    flags = ("--clock", "100ms/move", "--patience", "1") if waits_for_nothing else ROOMY
    verdict = check(wire_bot(fault), "--case", number, *flags)[number]
    assert verdict["verdict"] == "fail"
    assert evidence in verdict["detail"]
    assert verdict["advice"]


def test_one_fault_fails_its_own_case_and_no_other():
    assert not_passed(check(wire_bot("no-unknown-types"), *ROOMY)) == {14: "fail", 17: "warn"}


@pytest.mark.parametrize("habit", ["exits", "lingers"])
def test_a_bot_that_seeks_once_passes(habit):
    verdicts = check(wire_bot(habit), *ROOMY)
    assert not_passed(verdicts) == {16: "skip", 17: "warn"}
    assert "plays one game" in verdicts[16]["detail"]


@pytest.mark.parametrize(
    ("habit", "evidence"),
    [
        ("exits", "when its connection dropped, it exited"),
        ("never-reconnects", "it was not back after 2 s"),
        ("forgets-its-token", "without its token"),
    ],
)
def test_a_bot_that_would_not_survive_a_drop_is_warned_and_still_passes(habit, evidence):
    done = sttt("check", wire_bot(habit), "--case", 17, "--clock", "20s/move", "--patience", 2)
    assert done.returncode == 0
    assert done.stdout.startswith("warn 17") and evidence in done.stdout
    assert done.stdout.endswith("0 failed, 0 skipped, 1 with a warning.\n")


def test_resigning_is_no_fault():
    assert not not_passed(check(wire_bot("resigns-when-cornered"), "--case", 8, *ROOMY))


@pytest.mark.parametrize("dialect", ["codingame", "riddles", "uabc"])
def test_a_contest_bot_passes(dialect):
    verdicts = check(contest_bot(dialect), *ROOMY)
    assert list(verdicts) == list(range(1, 10))
    assert not_passed(verdicts) == ({} if dialect == "riddles" else {6: "skip"})


@pytest.mark.parametrize(
    ("dialect", "fault", "number", "evidence"),
    [
        ("codingame", "notation", 2, "It sent: e5"),
        ("riddles", "row-first", 3, "the row and the column swapped"),
        ("uabc", "no-timeout", 9, "what is timeout?"),
    ],
)
def test_a_broken_contest_bot_fails(dialect, fault, number, evidence):
    verdict = check(contest_bot(dialect, fault), "--case", number, *ROOMY)[number]
    assert verdict["verdict"] == "fail"
    assert evidence in verdict["detail"]


def test_a_bot_that_uses_its_contests_budget_plays_to_the_end():
    verdict = check(contest_bot("codingame", "whole-budget"), "--case", 3, *ROOMY)[3]
    assert (verdict["verdict"], verdict["detail"]) == ("pass", None)


def test_later_failures_point_to_the_first():
    verdicts = check(contest_bot("riddles", "row-first"), "--case", 3, "--case", 4, *ROOMY)
    assert "Mend case" not in verdicts[3]["advice"]
    assert verdicts[4]["advice"].startswith("Mend case 3 first")


def test_a_house_bot_passes():
    assert not not_passed(check("house:random", *ROOMY))


def test_a_python_bots_prints_stay_out_of_the_report(tmp_path):
    assert not not_passed(check(python_bot(tmp_path, "print('hm'); return turn.legal[0]"), *ROOMY))


@pytest.mark.parametrize(
    ("number", "body", "evidence"),
    [
        (1, "return (", "SyntaxError"),
        (2, "return 'e5'", "it returned 'e5'"),
        (3, "m = turn.legal[-1]; return m // 27 * 27 + m % 9 // 3 * 9 + m // 9 % 3 * 3 + m % 3",
         "row * 9 + column"),
        (4, "return turn.legal[0] if turn.side == 'x' else 81", "0 to 80"),
        (7, "return next(m for m in turn.legal if m // 9 == turn.moves[-1] % 9)", "StopIteration"),
        (8, "return turn.legal[1]", "IndexError"),
    ],
)  # fmt: skip
def test_a_broken_python_bot_fails(tmp_path, number, body, evidence):
    verdict = check(python_bot(tmp_path, body), "--case", number, *ROOMY)[number]
    assert verdict["verdict"] == "fail"
    assert evidence in verdict["detail"]


def test_a_bot_that_never_answers_is_not_waited_for_again_and_again(tmp_path):
    verdicts = check(python_bot(tmp_path, "time.sleep(600)"), "--patience", 1)
    assert not_passed(verdicts) == {2: "fail"} | dict.fromkeys(range(3, 10), "skip")


def test_a_bot_that_spends_its_bank_too_fast_is_timed_until_the_flag_falls(tmp_path):
    bot = python_bot(tmp_path, "time.sleep(3.1); return turn.legal[0]")
    verdict = check(bot, "--case", 5, "--clock", "7s+100ms")[5]
    assert verdict["verdict"] == "fail" and "had not moved" in verdict["detail"]


def test_a_failure_is_shown_with_its_board_and_advice_and_no_escape_codes(tmp_path):
    done = sttt("check", python_bot(tmp_path, r"raise ValueError('\x1b[2J')"), *ROOMY)
    assert done.returncode == 1
    for part in ("FAIL  2", 'bot.py", line 4', "a b c   d e f", "Legal moves", "Advice:"):
        assert part in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("bot", ["missing.py", "tcp:", "tcp:no-such-program", "house:x", "what"])
def test_a_bot_that_is_not_there_is_a_plain_error(bot):
    done = sttt("check", bot)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ")
