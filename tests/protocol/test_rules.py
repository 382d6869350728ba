from collections import Counter

import pytest

from sttt_protocol import IllegalMove, Position
from sttt_protocol.rules import LINES, RULE_SETS, move_at, row_and_column

from .games import VECTORS, positions_of, random_game


@pytest.mark.parametrize("case", VECTORS["positions"], ids=lambda case: case["name"])
def test_position_vector(case):
    position = Position.from_moves(case["moves"], case["rules"])
    assert position.legal == case["legal"]
    assert (position.outcome or (None, None)) == (case["result"], case["reason"])


def perft(position, depth):
    if depth == 1:
        return len(position.legal)
    return sum(perft(position.play_unchecked(move), depth - 1) for move in position.legal)


@pytest.mark.parametrize("case", VECTORS["perft"], ids=lambda c: f"{c['rules']}-{len(c['moves'])}")
def test_perft_vector(case):
    position = Position.from_moves(case["moves"], case["rules"])
    assert [perft(position, depth + 1) for depth in range(len(case["nodes"]))] == case["nodes"]


def test_random_classic_games_agree_with_openspiel():
    game = pytest.importorskip("pyspiel").load_game("ultimate_tic_tac_toe")
    results = Counter()
    for seed in range(300):
        state, position = game.new_initial_state(), Position("classic")
        for move in random_game(seed, "classic"):
            assert state.current_player() == position.ply % 2
            if position.target is None:  # to OpenSpiel, choosing the board is an action
                boards = {board: state.child(board) for board in state.legal_actions()}
            else:
                boards = {position.target: state}
            assert position.legal == [
                board * 9 + cell for board in boards for cell in boards[board].legal_actions()
            ]
            state, position = boards[move // 9].child(move % 9), position.play(move)
        assert state.is_terminal()
        assert position.outcome.result == {1: "x", 0: "draw", -1: "o"}[state.returns()[0]]
        results[position.outcome.result] += 1
    assert results.keys() == {"x", "o", "draw"}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_exactly_the_legal_moves_can_be_played(rules):
    for seed in range(10):
        for position in positions_of(random_game(seed, rules), rules):
            allowed = [move for move in range(-2, 84) if position.why_illegal(move) is None]
            assert allowed == position.legal


@pytest.mark.parametrize(
    ("moves", "move", "why"),
    [
        ([], 81, "from 0 to 80"),
        ([], -1, "from 0 to 80"),
        ([40], 40, "taken"),
        ([40], 0, "must be in board 4"),
        (VECTORS["positions"][0]["moves"], 75, "board 8 is closed"),
        (random_game(1), 0, "over"),
    ],
)
def test_an_illegal_move_is_explained(moves, move, why):
    with pytest.raises(IllegalMove, match=why):
        Position.from_moves(moves).play(move)


def test_the_game_ends_when_all_boards_are_closed_though_cells_are_empty():
    ends = [Position.from_moves(random_game(seed, "classic"), "classic") for seed in range(50)]
    drawn = [end for end in ends if end.outcome.reason == "no_moves" and end.ply < 81]
    assert drawn
    for end in drawn:
        assert all(end.board_result(board) for board in range(9))
        assert (end.legal, end.playable_boards) == ([], ())


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_winning_boards_are_the_reason_for_the_win(rules):
    for seed in range(60):
        end = Position.from_moves(random_game(seed, rules), rules)
        won = tuple(board for board in range(9) if end.board_result(board) == end.outcome.result)
        if end.outcome.reason == "line":
            assert end.winning_boards in LINES
            assert set(end.winning_boards) <= set(won)
        else:
            assert end.winning_boards == (() if end.outcome.result == "draw" else won)


def test_playing_leaves_the_position_as_it_was():
    position = Position.from_moves([40])
    assert position.play(36) != position
    assert {position} == {Position.from_moves([40])}


def test_unknown_rules_are_refused_with_the_choices():
    with pytest.raises(ValueError, match="standard, classic, majority"):
        Position("blitz")


def test_a_move_is_board_and_cell_not_row_and_column():
    assert row_and_column(21) == (1, 6)
    assert [move_at(*row_and_column(move)) for move in range(81)] == list(range(81))


def test_a_position_draws_its_marks_and_legal_moves():
    lines = str(Position.from_moves([40, 36])).splitlines()
    assert lines[1] == "1 . . . |       |"
    assert lines[5:7] == ["4       | O     |", "5       |   X   |"]
