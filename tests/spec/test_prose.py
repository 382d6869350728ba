"""The specification's pages say what the code does."""

import json
import re

import msgpack
import msgspec
import pytest

from sttt_protocol import (
    ErrorCode,
    Position,
    codec,
    format_game,
    format_position,
    parse_game,
    parse_move,
)
from sttt_protocol.errors import FATAL_CODES
from sttt_protocol.messages import Limits
from sttt_protocol.rules import RULE_SETS, move_at
from sttt_server.domain import glicko, seeking
from sttt_server.domain.tournament.formats import arena
from sttt_server.domain.tournament.model import Tournament
from sttt_spec.conformance import Case, _Run, load_cases
from tests.spec.prose import (
    MESSAGES,
    PAGES,
    SPEC,
    TEXT,
    blocks,
    field_rows,
    rows,
    sender,
    shapes,
)
from tests.support.wire import Wire

SECTIONS = dict(re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", TEXT + "\n", re.M))


def first_cells(text, heading):
    return [row[0].strip("`") for row in rows(text, heading)]


def examples(text=TEXT):
    """Each as its sender, its message and its bytes, which a long one goes without."""
    for block in blocks("wire", text):
        for example in block.strip().split("\n\n"):
            who, readable, frame = re.fullmatch(r"(\w+) +(\{.*\})(.*)", example, re.S).groups()
            yield who, json.loads(re.sub(r",\s+\.\.\.", "", readable)), bytes.fromhex(frame)


def test_the_table_has_every_message_and_its_sender():
    listed = [(row[0].split("`")[1], row[1]) for row in rows(PAGES["messages.md"], "Message")]
    assert sorted(listed) == sorted((name, sender(kind)) for name, kind in MESSAGES.items())


@pytest.mark.parametrize("heading", sorted(shapes().keys() - {"Limits"}))
def test_each_field_is_there_with_its_type_and_range(heading):
    described = [row[:2] for row in rows(SECTIONS[heading], "Field")]
    assert described == list(field_rows(shapes()[heading]))


def test_nothing_is_described_that_does_not_exist():
    assert {heading for heading in SECTIONS if " " not in heading} <= shapes().keys()


def test_error_codes_are_listed_in_order_and_by_whether_they_close():
    errors = PAGES["playing/connections.md"]
    assert first_cells(errors, "Code") == list(ErrorCode)
    assert set(first_cells(errors.partition("These leave it open")[0], "Code")) == FATAL_CODES


def test_limits_and_their_defaults():
    stated = [(row[0].strip("`"), int(row[1])) for row in rows(TEXT, "Limit")]
    assert sorted(stated) == sorted(msgspec.to_builtins(Limits()).items())
    sizes = f"{codec.MAX_CLIENT_FRAME} from a client and {codec.MAX_SERVER_FRAME} from the server"
    assert sizes in " ".join(TEXT.split())


def test_rating_constants():
    assert [float(row[1]) for row in rows(TEXT, "Constant")] == [
        glicko.Glicko().rating,
        glicko.MAX_DEVIATION,
        glicko.MIN_DEVIATION,
        glicko.PROVISIONAL_DEVIATION,
        glicko.TAU,
        glicko.PERIOD_MS / 86_400_000,
    ]
    ladder = re.findall(
        r"(\d+)\s+points", PAGES["playing/ratings.md"].partition("**The ladder**")[2]
    )
    expected = [seeking.WINDOW, seeking.WIDENING_PER_SECOND, seeking.REPEAT_PENALTY]
    assert list(map(float, ladder)) == expected


def test_a_tournaments_defaults():
    meanings = {
        row[0].strip("`?"): row[2] for row in rows(SECTIONS["`create_tournament`"], "Field")
    }
    usual = Tournament(1, "cup", "swiss", "")
    assert meanings["games_per_pairing"].startswith(f"{usual.games_per_pairing} if absent")
    assert f" {arena.DURATION_MS // 60_000} min if absent" in meanings["duration_ms"]
    assert f" {usual.no_show_ms // 1000} s if absent" in meanings["no_show_ms"]


def test_every_reason_that_the_code_gives_is_explained():
    sources = [*SPEC.parent.glob("protocol/**/*.py"), *SPEC.parent.glob("server/**/*.py")]
    code = "\n".join(path.read_text() for path in sources)
    given = set(re.findall(r'\bOutcome\(.*?, "(\w+)"\)', code))
    assert set(first_cells(TEXT, "Reason")) == given


def test_features_are_the_servers(server):
    assert first_cells(TEXT, "Feature") == Wire(server.port).hello().welcome["features"]


def test_each_example_is_a_valid_message_and_has_those_bytes():
    found = [example for example in examples() if example[2]]
    assert len(found) > 10
    for who, message, frame in found:
        body = msgpack.packb(message)
        assert frame == len(body).to_bytes(4) + body
        parsed = (codec.to_event if who == "server" else _request_or_its_refusal)(message)
        assert msgspec.json.decode(msgspec.json.encode(parsed)) == message


def _request_or_its_refusal(message):
    """One example is a mistake on purpose, and the next shows its very error."""
    try:
        return codec.to_request(message)
    except codec.Refusal as refusal:
        assert refusal.message in [shown.get("message") for _, shown, _ in examples()]
        return message


def test_the_first_game_happens_as_shown(server):
    bot, opponent = Wire(server.port), Wire(server.port).hello("beta")
    opponent.ask("seek", side="x")
    varying = {"token", "time_left"}
    for who, message, frame in examples(PAGES["README.md"].partition("## Clocks")[0]):
        if who == "client":
            bot.socket.sendall(frame)
            continue
        if message["type"] == "moved" and message["ply"] == 1:
            opponent.send("move", game=message["game"], ply=0, move=message["move"])
        elif message["type"] == "game_over":
            opponent.send("resign", game=message["game"])
        real = bot.receive()
        assert {key for key in message if real[key] != message[key]} <= varying


def test_the_first_page_states_the_default_limits():
    page, limits = " ".join(PAGES["README.md"].split()), Limits()
    assert f"forgives {limits.lag_allowance_ms} ms" in page
    assert f"back within {limits.return_ms // 1000} seconds" in page


def test_the_rules_page():
    [grid], [position], [game] = blocks("grid"), blocks("position"), blocks("game")
    lines = [line[1:] for line in grid.splitlines() if line[0].isdigit()]
    numbers = [list(map(int, re.findall(r"\d+", line))) for line in lines]
    assert numbers == [[move_at(row, column) for column in range(9)] for row in range(9)]
    assert position.strip() == format_position(Position.from_moves(map(parse_move, ["e5", "d4"])))
    assert format_game(parse_game(game)) == game
    assert first_cells(PAGES["playing/rules.md"], "`rules`") == list(RULE_SETS)


def test_the_conformance_page():
    page, cases = PAGES["conformance.md"], load_cases()
    verbs = {name.removeprefix("do_") for name in vars(_Run) if name.startswith("do_")}
    assert set(first_cells(page, "Verb")) == verbs == {s[1] for case in cases for s in case.steps}
    assert first_cells(page, "Group") == sorted({case.number.split(".")[0] for case in cases})
    assert msgspec.json.decode(blocks("json", page)[0], type=Case) in cases
