"""The drawing, with no terminal. `str(sheet)` is what is left without colour."""

from random import Random

import pytest

from sttt_client.sdk.game_view import GameView
from sttt_client.terminal.absence import describe_clock
from sttt_client.terminal.board import SCALES, draw_board
from sttt_client.terminal.scene import HELP, QUIT, draw_help, draw_scene
from sttt_client.terminal.sheet import Sheet, shorten
from sttt_client.words import clock_face, describe_result
from sttt_protocol import GameRecord, Position, TimeLeft, format_move, parse_clock
from sttt_protocol import messages as m


def random_game(seed):
    random, position, moves = Random(seed), Position(), []
    while not position.outcome:
        moves.append(random.choice(position.legal))
        position = position.play(moves[-1])
    result, reason = position.outcome
    return GameRecord(x="alpha", o="team-7", moves=moves, result=result, reason=reason)


def boards_framed_with(corner, sheet, scale):
    lines = str(sheet).splitlines()
    corners = map(scale.board_corner, range(9))
    return tuple(board for board, (x, y) in enumerate(corners) if lines[y][x] == corner)


@pytest.mark.parametrize("scale", SCALES)
def test_shapes_alone_show_where_to_play_and_the_last_move(scale):
    position = Position()
    for move in random_game(5).moves:
        position = position.play(move)
        sheet = draw_board(position, scale, last=move)
        assert boards_framed_with("┏", sheet, scale) == position.playable_boards
        assert boards_framed_with("╔", sheet, scale) == position.winning_boards
        assert str(sheet).count("·") == len(position.legal)
        if position.board_result(move // 9) in ("x", "o"):
            assert f"[{format_move(move)}]" in str(sheet)
        else:
            x, y = scale.cell_corner(move)
            assert str(sheet).splitlines()[y][x] == scale.brackets[0][0]
    assert position.winning_boards


@pytest.mark.parametrize("scale", SCALES)
def test_every_spot_of_a_cell_takes_a_click_and_no_line_does(scale):
    sheet = draw_board(Position(), scale)
    targets = [sheet.target_at(x, y) for x in range(scale.width) for y in range(scale.height)]
    area = scale.cell_width * scale.cell_height
    assert sorted(t for t in targets if t is not None) == sorted(list(range(81)) * area)


def test_the_cursor_shows_where_the_opponent_would_be_sent():
    sheet = draw_board(Position.from_moves([40]), SCALES[2], cursor=36)
    assert str(sheet).splitlines()[1].startswith("  ╭╌╌")


def test_any_window_shows_the_board_or_says_what_it_needs():
    record = random_game(1)
    record.x = "x" * 32
    for width in (1, 20, 59, 60, 80, 101, 200):
        for height in (1, 5, 17, 18, 24, 33, 60):
            sheet = draw_scene(width, height, GameView(record), ("", "status"), [HELP, QUIT])
            assert ("quit" in str(sheet)) == (width >= 60 and height >= 18)
            draw_help(sheet, "standard", "")
            assert all(sum(len(text) for _, text in line) == width for line in sheet.lines())
    assert "needs a window of 60x18" in str(draw_scene(59, 24, None, ("", ""), []))


def test_a_name_cannot_drive_the_terminal():
    record = GameRecord(game="\x1b[2J", x="\x1b]0;title\x07", result="x", reason="\x9b31m")
    shown = str(draw_scene(80, 24, GameView(record), ("", describe_result(record)), []))
    assert "\\x1b]0;title" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_wide_character_takes_two_columns():
    sheet = Sheet(5, 1)
    assert sheet.write(0, 0, "茶室屋") == 6
    assert str(sheet) == "茶室"
    assert shorten("茶室屋", 5) == "茶室…"


def test_a_vowel_sign_stays_on_its_letter():
    sheet = Sheet(9, 1)
    assert sheet.write(0, 0, "โอเอ็กซ์") == 6
    assert str(sheet) == "โอเอ็กซ์"


@pytest.mark.parametrize(
    ("result", "reason", "viewer", "words"),
    [
        ("x", "five_boards", "x", "You win: five boards won."),
        ("o", "timeout", "x", "team-7 wins: you ran out of time."),
        ("x", "resign", None, "alpha wins: team-7 resigned."),
        ("void", "no_start", "o", "No result: a player never moved."),
        ("draw", "new_reason", "o", "Draw: new reason."),
    ],
)
def test_a_result_comes_with_its_reason(result, reason, viewer, words):
    record = GameRecord(x="alpha", o="team-7", result=result, reason=reason)
    assert describe_result(record, viewer) == words


def test_clock_faces():
    faces = [clock_face(ms) for ms in (0, 9_999, 10_000, 300_000, 3_600_000)]
    assert faces == ["0:00.0", "0:09.9", "0:10", "5:00", "1:00:00"]


def test_only_the_movers_clock_runs_and_it_stops_with_the_game():
    now = 0.0
    terms = {"rules": "standard", "clock": parse_clock("5s+0s"), "time_left": TimeLeft(5000, 5000)}
    state = m.GameState(game="1", x="a", o="b", side="x", ply=0, moves=[], **terms)
    game = GameView.from_state(state, lambda: now)
    now = 2.0
    assert (game.time_left_ms("x"), game.time_left_ms("o")) == (3000, 5000)
    game.apply(m.Moved(game="1", ply=1, move=40, time_left=TimeLeft(3100, 5000)))
    now = 3.0
    game.apply(m.GameOver(game="1", result="x", reason="resign", time_left=TimeLeft(3100, 3950)))
    now = 60.0
    assert (game.time_left_ms("x"), game.time_left_ms("o")) == (3100, 3950)


def test_a_clock_that_the_server_holds_stands_still_until_the_wait_is_over():
    now = 0.0
    game = GameView(GameRecord(game="1", x="ann"), now=lambda: now)
    game.apply(m.Clocks(game="1", ply=0, time_left=TimeLeft(5000, 5000), clock_waits_ms=3000))
    now = 1.0
    assert (game.time_left_ms("x"), describe_clock(game)) == (5000, "The clock waits for ann.")
    now = 4.0
    assert (game.time_left_ms("x"), describe_clock(game)) == (4000, "")


def test_a_replay_ends_with_the_clocks_that_the_game_ended_with():
    record = GameRecord(clock=parse_clock("1m+2s"), moves=[40], spent_ms=[0], last_wait_ms=7000)
    assert [GameView.at_ply(record, ply).time_left_ms("o") for ply in (0, 1)] == [60000, 53000]


def test_a_replay_works_out_the_clocks():
    record = GameRecord(clock=parse_clock("1m+2s"), moves=[40, 36], spent_ms=[5000, 1000])
    assert [GameView.at_ply(record, ply).time_left_ms("o") for ply in range(3)] == [
        60000,
        60000,
        61000,
    ]
