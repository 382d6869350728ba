import pytest

from sttt_protocol import Clock, Refusal, TimeLeft
from sttt_protocol.referee import FlagFell, Referee

from .games import VECTORS

INCREMENT = Clock(base_ms=1_000, increment_ms=500)


def started(clock=INCREMENT, **options):
    referee = Referee("standard", clock, **options)
    referee.start_turn(0)
    return referee


def play(referee, spent_ms):
    position = referee.position
    referee.start_turn(10_000)
    charged = referee.judge(position.side, position.ply, position.legal[0], 10_000 + spent_ms)
    referee.record(position.legal[0], charged)


def snapshot(referee):
    return referee.position, referee.moves.copy(), referee.time_left(), referee.deadline


@pytest.mark.parametrize("lag_ms", [0, 50])
def test_a_move_is_in_time_up_to_the_deadline_and_the_increment_cannot_save_it(lag_ms):
    referee = started(lag_ms=lag_ms)
    deadline = 1_000 + lag_ms
    assert referee.deadline == deadline
    assert referee.judge("x", 0, 40, deadline - 1) == deadline - 1
    assert referee.judge("x", 0, 40, deadline) == deadline
    with pytest.raises(FlagFell):
        referee.judge("x", 0, 40, deadline + 1)
    assert referee.timeout() == ("o", "timeout")


def test_the_lag_allowance_saves_a_timely_bot_from_a_stall():
    referee = started(Clock(move_ms=100))
    play(referee, 95 + 20)
    assert referee.spent_ms == [115]
    assert referee.time_left() == TimeLeft(100, 100)


def test_the_lag_allowance_is_never_banked():
    referee = started()
    play(referee, 1_040)
    play(referee, 0)
    assert referee.time_left() == TimeLeft(500, 1_500)


def test_a_stall_between_turns_is_charged_to_nobody():
    referee = started()
    referee.record(40, referee.judge("x", 0, 40, 100))
    assert referee.deadline is None
    assert referee.time_left(now=60_000) == TimeLeft(1_400, 1_000)
    referee.start_turn(60_000)
    assert referee.judge("o", 1, 36, 60_030) == 30


def test_think_time_is_never_negative():
    referee = Referee("standard", INCREMENT)
    assert referee.judge("x", 0, 40, 5_000) == 0
    referee.start_turn(20_000)
    assert referee.judge("x", 0, 40, 5_000) == 0
    assert referee.time_left(now=5_000) == TimeLeft(1_000, 1_000)


def test_only_the_movers_clock_runs_and_it_stops_at_zero():
    referee = started()
    assert referee.time_left(now=300) == TimeLeft(700, 1_000)
    assert referee.time_left(now=9_000) == TimeLeft(0, 1_000)


def test_the_record_shows_the_time_charged_for_every_move():
    referee = started()
    for spent_ms in (100, 200, 300, 400):
        play(referee, spent_ms)
    assert referee.spent_ms == [100, 200, 300, 400]
    assert referee.time_left() == TimeLeft(1_600, 1_400)


@pytest.mark.parametrize("opening", [[], [40], [40, 36]])
def test_first_move_time_is_spent_first_and_then_lapses(opening):
    referee = started(Clock(base_ms=1_000, increment_ms=0, first_move_ms=5_000), opening=opening)
    first = referee.position.side
    assert referee.time_left() == TimeLeft(6_000, 6_000)
    play(referee, 10)
    second = referee.position.side
    play(referee, 5_400)
    assert (referee.time_left()[first], referee.time_left()[second]) == (1_000, 600)
    play(referee, 10)
    assert referee.time_left()[first] == 990


@pytest.mark.parametrize(
    ("side", "ply", "move", "code"),
    [
        ("x", 0, 0, "stale_move"),
        ("x", 2, 0, "stale_move"),
        ("x", 1, 0, "not_your_turn"),
        ("o", 1, 0, "illegal_move"),
        ("o", 1, 40, "illegal_move"),
    ],
)
def test_a_refusal_is_the_first_that_applies_and_changes_nothing(side, ply, move, code):
    referee = started(opening=[40])
    before = snapshot(referee)
    with pytest.raises(Refusal) as refused:
        referee.judge(side, ply, move, 10)
    assert (refused.value.code, refused.value.fatal) == (code, False)
    assert snapshot(referee) == before


def test_a_repeat_is_the_same_move_by_the_same_side_at_the_same_ply():
    referee = started(opening=[40, 36])
    assert referee.is_repeat("x", 0, 40)
    assert referee.is_repeat("o", 1, 36)
    assert not referee.is_repeat("o", 0, 40)
    assert not referee.is_repeat("x", 0, 41)
    assert not referee.is_repeat("x", 2, 0)


@pytest.mark.parametrize(
    "case", [case for case in VECTORS["positions"] if case["result"]], ids=lambda c: c["name"]
)
def test_after_the_last_move_no_clock_runs_and_no_move_is_taken(case):
    *opening, last = case["moves"]
    referee = Referee(case["rules"], INCREMENT, opening=opening)
    referee.start_turn(0)
    referee.record(last, referee.judge(referee.position.side, len(opening), last, 5))
    assert referee.position.outcome == (case["result"], case["reason"])
    assert referee.deadline is None
    with pytest.raises(Refusal) as refused:
        referee.judge(referee.position.side, len(case["moves"]), 0, 10**9)
    assert refused.value.code == "game_finished"
