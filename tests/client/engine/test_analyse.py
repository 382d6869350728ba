import json

import pytest

from sttt_client.engine.analysis import MoveReview, View, turning_point
from sttt_protocol import (
    GameRecord,
    Position,
    format_game,
    format_move,
    format_position,
    parse_game,
)
from tests.support.server import sttt
from tests.support.wire import Wire, play, start_game

# O's 34th move loses by force, X misses the win on the 41st, and O finds the answer.
SEESAW = parse_game("""
    e5 f6 h8 d6 a7 a3 a9 a8 a4 a1 a2 a6 c7 i3 i9 g7 c2 i5 i4 h1 f1 i1 i2 h4
    e1 f2 g5 c6 g8 b6 f7 g1 b2 e6 e7 e3 e9 f9 h9 e8 d7 c8
""").moves
QUICKLY = ("--nodes", 10_000)


@pytest.fixture
def engine_extra():
    pytest.importorskip("numba")


@pytest.fixture
def game_file(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(format_game(GameRecord(x="alpha\x1b[2J", o="team-7", moves=SEESAW, result="o")))
    return path


def reviews_of(x_scores):
    """A game in which X's score starts at a half and takes these values."""
    return [
        MoveReview(ply, "x" if ply % 2 else "o", 0, View(after), 1, View(before))
        for ply, (before, after) in enumerate(zip([0.5, *x_scores], x_scores, strict=False), 1)
    ]


@pytest.mark.parametrize(
    ("x_scores", "ply"),
    [
        pytest.param([], None, id="no moves"),
        pytest.param([0.48, 0.52, 0.5], None, id="level throughout"),
        pytest.param([0.5, 0.75, 0.75, 0.85, 0.85, 1.0], 2, id="the worst step of a slide"),
        pytest.param([0.05, 0.5, 0.3, 0.3, 0.2], 3, id="not a blunder that was forgiven"),
        pytest.param([0.5, 0.7, 0.7, 1.0, 0.5], 5, id="a win let slip to a draw"),
    ],
)
def test_the_turning_point(x_scores, ply):
    found = turning_point(reviews_of(x_scores))
    assert (found and found.ply) == ply


def test_json_has_each_move_with_its_proof_and_a_better_one(engine_extra, game_file):
    report = json.loads(sttt("analyse", game_file, *QUICKLY, "--json").stdout)
    moves = report["moves"]
    assert [move["move"] for move in moves] == SEESAW
    assert (report["result"], report["turning_point"]) == ("o", 41)
    for move in moves:
        assert move["best"] in Position.from_moves(SEESAW[: move["ply"] - 1]).legal
        assert move["cost"] >= 0
    assert moves[0]["proven"] is None
    assert (moves[40]["best_proven"], moves[40]["verdict"]) == ("x", "blunder")
    assert format_move(moves[40]["best"]) == "b7"
    assert [move["proven"] for move in moves[40:]] == ["o", "o"]


def test_the_report_names_the_turn_keeps_names_as_text_and_repeats(engine_extra, game_file):
    done = sttt("analyse", game_file, *QUICKLY)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("alpha\\x1b[2J (X) against team-7 (O), standard rules: O won")
    assert "The game turned at move 41: X played d7 (O wins), and b7" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert sttt("analyse", game_file, *QUICKLY).stdout == done.stdout


def test_what_a_bot_printed_stands_in_one_column_up_to_its_forfeit(engine_extra):
    output = [f"said {number}" for number in range(1, 44)]
    game = {"moves": SEESAW, "result": "o", "reason": "crash", "output": output}
    lines = sttt("analyse", "-", *QUICKLY, input=json.dumps(game)).stdout.splitlines()
    rows = [line for line in lines if "| said" in line]
    assert len({row.index("|") for row in rows}) == 1
    assert "turning point" in rows[40]
    assert rows[42].split() == ["43", "X", "--", "|", "said", "43"]


def test_a_position_s_moves_are_ranked_from_its_text_or_its_game(engine_extra, game_file):
    position = Position.from_moves(SEESAW[:40])
    by_text, by_number = (
        json.loads(sttt("analyse", *what, *QUICKLY, "--json").stdout)
        for what in ([format_position(position).upper()], [game_file, "--move", 41])
    )
    assert by_text == by_number
    moves = by_text["moves"]
    assert sorted(move["move"] for move in moves) == position.legal
    assert (format_move(moves[0]["move"]), moves[0]["proven"]) == ("b7", "x")
    assert moves == sorted(moves, key=lambda move: -move["x_score"])
    assert "Move 41, for X" in sttt("analyse", format_position(position), *QUICKLY).stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["9/9/9/9/4x4/9/9/9/9 x 4 standard"], "numbers of marks"),
        (["9/9/9/9/4x4/9/9/9/9"], "is not a position"),
        (["xxxxxxxxx/9/9/oo1oo1oo1/9/9/oo7/9/9 o - classic"], "the game is over"),
    ],
)
def test_a_bad_position_is_explained(arguments, why):
    done = sttt("analyse", *arguments)
    assert done.returncode and why in done.stderr and "Traceback" not in done.stderr


def test_a_game_on_a_server(engine_extra, server):
    x, o = Wire(server.port).hello("alpha"), Wire(server.port).hello("team-7")
    game = start_game(x, o)
    play(x, o, game, SEESAW[:4])
    x.send("resign", game=game)
    o.expect("game_over")
    report = json.loads(server.sttt("analyse", game, *QUICKLY, "--json").stdout)
    assert (report["game"], report["x"], report["reason"]) == (game, "alpha", "resign")
    assert (len(report["moves"]), report["turning_point"]) == (4, None)
    assert "unknown_game" in server.sttt("analyse", "999999").stderr


@pytest.mark.parametrize(
    ("text", "why"), [("e5 e5", "line 1: e5 is illegal"), ('[x "alpha"]', "no moves to analyse")]
)
def test_a_bad_file_is_explained(game_file, text, why):
    game_file.write_text(text)
    done = sttt("analyse", game_file)
    assert done.returncode == 1
    assert why in done.stderr
    assert "Traceback" not in done.stderr


def test_without_the_extra_a_message_says_how_to_get_it(game_file, tmp_path):
    for module in ("numba", "numpy"):
        (tmp_path / f"{module}.py").write_text("raise ModuleNotFoundError('no such module')")
    without = {"PYTHONPATH": str(tmp_path)}
    matches = [("match", f"house:{level}", "house:easy") for level in ("strong", "master")]
    for command in (("analyse", game_file), *matches):
        done = sttt(*command, env=without)
        assert done.returncode == 1
        assert 'pip install ".[engine]"' in done.stderr
        assert "Traceback" not in done.stderr
    assert sttt("match", "house:medium", "house:easy", "--games", 2, env=without).returncode == 0
