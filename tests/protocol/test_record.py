import pytest
from hypothesis import given
from hypothesis import strategies as st

from sttt_protocol import Clock, GameRecord, NotationError, Position, format_game, parse_game
from sttt_protocol.rules import RULE_SETS

from .games import random_game

TEXT = """\
[game "7"]
[x "Alpha"]
[o "team-7"]
[rules "classic"]
[clock "5m+3s"]
[result "x"]
[reason "resign"]
[rated "true"]
e5{120} d4{0} a1{4500}
"""
RECORD = GameRecord(
    game="7",
    x="Alpha",
    o="team-7",
    rules="classic",
    clock=Clock(base_ms=300_000, increment_ms=3_000),
    moves=[40, 36, 0],
    spent_ms=[120, 0, 4500],
    result="x",
    reason="resign",
    rated=True,
)


def test_the_text_of_a_game():
    assert format_game(RECORD) == TEXT
    assert parse_game(TEXT) == RECORD


@given(st.integers(0, 999), st.sampled_from(RULE_SETS), st.text(min_size=1), st.integers(0, 2**53))
def test_games_read_back(seed, rules, name, started_at):
    moves = random_game(seed, rules)
    result, reason = Position.from_moves(moves, rules).outcome
    record = GameRecord(
        x=name,
        tournament=name,
        rules=rules,
        moves=moves,
        spent_ms=[move * seed for move in moves],
        result=result,
        reason=reason,
        started_at=started_at,
    )
    assert parse_game(format_game(record)) == record


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "  \n\n\t"),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace("} ", "}; "),
        TEXT.replace("{", " { "),
        TEXT.replace('[rules "classic"]', '[RULES " Classic "]').replace("e5", "E5"),
        TEXT.replace('"classic"', "\u201cclassic\u201d"),
        "# the final\n" + TEXT,
        '[site "from a later version"]\n' + TEXT,
        TEXT + "\x1a",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(text):
    assert parse_game(text) == RECORD


@pytest.mark.parametrize(
    "text",
    ["e5 d4 a1", "e5,d4,a1", "1. e5 d4\n2. a1", "1.e5 1...d4 2.a1", "e5 d4 # not b2\na1"],
)
def test_bare_moves_will_do(text):
    assert parse_game(text) == GameRecord(moves=[40, 36, 0])


def finished_game(**fields):
    return format_game(GameRecord(moves=random_game(1), **fields))


def test_the_moves_give_the_result():
    record = parse_game(finished_game())
    assert (record.result, record.reason) == Position.from_moves(random_game(1)).outcome


def test_a_game_played_to_its_end_may_still_be_void():
    assert parse_game(finished_game(result="void", reason="host")).result == "void"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("\n\n", "no game here"),
        ("e5\ne5", "line 2: e5 is illegal: that cell is taken"),
        ("The final\ne5", "line 1: 'the' is not a move"),
        ("40 36", "line 1: '40' is not a move"),
        ("e5{1} d4", "some moves have a time"),
        ("[rules classic]", "line 1: .* is not a tag"),
        ('[rules "blitz"]', "unknown rules 'blitz': choose from standard"),
        ('[rule "classic"]', "line 1: .*did you mean `rules`"),
        ('[clock "5+3"]', "not a clock"),
        ('[started_at "today"]', "started_at"),
        ('[x "\\ud800"]', "line 1: .* is not a tag"),
        (TEXT + TEXT, "line 10: a second game"),
        (finished_game(result="draw"), "the result is draw, but the moves give"),
        (finished_game() + "a1", "the game is over"),
    ],
)
def test_a_bad_game_is_explained(text, why):
    with pytest.raises(NotationError, match=why):
        parse_game(text)
