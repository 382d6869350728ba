import msgpack
import pytest

from sttt_protocol import Clock, Refusal
from sttt_protocol.codec import (
    MAX_CLIENT_FRAME,
    FrameReader,
    decode_move,
    encode,
    request_id,
    to_event,
    to_request,
    unpack,
)
from sttt_protocol.messages import Hello, Move, Pong, Seek

MOVE = {"type": "move", "game": "7", "ply": 0, "move": 40}


def refusal(function, *arguments):
    with pytest.raises(Refusal) as refused:
        function(*arguments)
    return refused.value


def test_a_frame_is_a_length_and_a_map():
    assert encode(Pong()) == b"\0\0\0\x0b\x81\xa4type\xa4pong"


@pytest.mark.parametrize(
    "message",
    [Hello(versions=[1]), Seek(clock=Clock(move_ms=9), id="a"), Move(game="7", ply=0, move=40)],
)
def test_requests_read_back(message):
    assert to_request(unpack(encode(message)[4:])) == message


def test_a_frame_of_the_limit_is_read_and_a_longer_one_is_refused_on_its_length_alone():
    reader = FrameReader(MAX_CLIENT_FRAME)
    reader.feed(MAX_CLIENT_FRAME.to_bytes(4) + bytes(MAX_CLIENT_FRAME))
    reader.feed((MAX_CLIENT_FRAME + 1).to_bytes(4))
    assert reader.next_frame() == bytes(MAX_CLIENT_FRAME)
    refused = refusal(reader.next_frame)
    assert (refused.code, refused.fatal) == ("frame_too_large", True)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (b"", "ends in the middle"),
        (b"\x81\xa4type", "ends in the middle"),
        (b"\x80\x80", "bytes after"),
        (b'{"type": "ping"}', "bytes after"),
        (b"\x90", "holds a list"),
        (b"\xc1", "not msgpack"),
        (b"\x81\x01\x01", "not a string"),
        (b"\x81\xc4\x01a\x01", "bin and not str"),
        (b"\x81\xa1a\xa1\xff", "not UTF-8"),
        pytest.param(b"\x81\xa1a" + b"\x91" * 60_000 + b"\x01", "too deeply", id="deep"),
    ],
)
def test_a_bad_frame_is_explained(body, why):
    refused = refusal(unpack, body)
    assert (refused.code, refused.fatal) == ("bad_frame", True)
    assert why in refused.message


@pytest.mark.parametrize(
    ("fields", "code", "why"),
    [
        ({}, "bad_message", "`type`"),
        ({"type": "sek"}, "unknown_type", "did you mean `seek`"),
        ({"type": "seek", "rule": "classic"}, "bad_message", "did you mean `rules`"),
        ({"type": "seek", "clock": {"base_ms": 5}}, "bad_message", "`increment_ms`"),
        ({"type": "seek", "clock": {"move_ms": 0}}, "bad_message", "clock.move_ms"),
        ({"type": "move", "game": "7", "ply": 0}, "bad_message", "missing field `move`"),
        (MOVE | {"move": 81}, "bad_message", "<= 80"),
        (MOVE | {"move": True}, "bad_message", "got `bool`"),
        (MOVE | {"move": 40.0}, "bad_message", "got `float`"),
        (MOVE | {"game": b"7"}, "bad_message", "in `game`"),
        (MOVE | {"game": msgpack.ExtType(1, b"7")}, "bad_message", "in `game`"),
        ({"type": "hello", "versions": [1], "name": "alpha\n"}, "bad_message", "1 to 32 ASCII"),
    ],
)
def test_a_bad_request_is_explained(fields, code, why):
    body = msgpack.packb(fields)
    refused = refusal(to_request, unpack(body))
    assert (refused.code, refused.fatal) == (code, False)
    assert why in refused.message
    assert decode_move(body) is None


def test_nil_means_absent_and_only_hello_may_hold_unknown_fields():
    assert to_request({"type": "seek", "rules": None, "id": None}) == Seek()
    assert to_request({"type": "hello", "versions": [1], "later": 1}) == Hello(versions=[1])


@pytest.mark.parametrize("forty", [b"\x28", b"\xcc\x28", b"\xd1\0\x28", b"\xcf" + (40).to_bytes(8)])
def test_integers_come_in_any_width(forty):
    body = msgpack.packb(MOVE)[:-1] + forty
    assert decode_move(body) == to_request(unpack(body)) == Move(game="7", ply=0, move=40)


def test_a_client_ignores_types_and_fields_that_it_does_not_know():
    assert to_event({"type": "later"}) is None
    assert to_event({"type": "pong", "later": 1, "re": 3}) == Pong(re=3)


@pytest.mark.parametrize(
    ("value", "kept"), [(0, 0), ("a", "a"), (True, None), (1.5, None), ("a" * 65, None)]
)
def test_only_a_valid_id_is_echoed(value, kept):
    assert request_id({"id": value}) == kept


def test_a_client_ignores_clock_fields_that_it_does_not_know():
    game = {"game": "1", "clock": {"move_ms": 5, "delay_ms": 1}}
    [record] = to_event({"type": "games", "games": [game]}).games
    assert record.clock.move_ms == 5
