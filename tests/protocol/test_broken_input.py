"""Broken and random input gets a refusal that is safe to show, and costs little memory."""

import tracemalloc
from contextlib import contextmanager

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sttt_protocol import (
    NotationError,
    Refusal,
    format_clock,
    format_game,
    format_move,
    format_position,
    parse_clock,
    parse_game,
    parse_move,
    parse_position,
)
from sttt_protocol.clock import format_duration, parse_duration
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
from sttt_protocol.messages import EVENTS, REQUESTS, Move

from .test_record import TEXT

MEGABYTE = 2**20
MOVE = {"type": "move", "game": "7", "ply": 3, "move": 40, "id": "a"}
PARSERS = [
    (parse_move, format_move, "e5"),
    (parse_position, format_position, "9/9/9/3o5/4x4/9/9/9/9 x 0 standard"),
    (parse_duration, format_duration, "1.5s"),
    (parse_clock, format_clock, "5m+3s,1s/first"),
    (parse_game, format_game, '[started_at "12"]\n' + TEXT),
]
each_parser = pytest.mark.parametrize(
    ("parse", "write", "sample"), PARSERS, ids=[parse.__name__ for parse, _, _ in PARSERS]
)

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-1, 81),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(),
    st.text(max_size=8),
    st.sampled_from(["x", "standard", "alpha", "\x1b[2J", "é" * 64, "a" * 65, "a" * 2_000]),
    st.binary(max_size=4),
    st.sampled_from([msgpack.ExtType(1, b"a"), msgpack.Timestamp(1)]),
)
keys = st.sampled_from(["move_ms", "base_ms", "increment_ms", "name", "x", "o", "\x1b", b"a", 1])
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=4
)


@st.composite
def damaged(draw, sample, pieces):
    """`sample` with a few short stretches cut out, replaced or added."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(sample)))
        sample = sample[:start] + draw(pieces) + sample[start + draw(st.integers(0, 2)) :]
    return sample


@contextmanager
def memory_at_most(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] <= limit
    finally:
        tracemalloc.stop()


def attempt(function, argument, refusal):
    """The function's result, or None if it refused with a short and printable message."""
    try:
        return function(argument)
    except refusal as error:
        assert str(error).isprintable()
        assert len(str(error)) < 300
        return None


def read_request(body):
    """Reads a frame body as a server does, by both roads, which must agree."""
    fields = attempt(unpack, body, Refusal)
    request = None
    if fields is not None:
        encode({"re": request_id(fields)})
        request = attempt(to_request, fields, Refusal)
    assert decode_move(body) in (None, request)
    return request


@given(st.lists(st.binary(max_size=20)), st.lists(st.integers(0, 200)))
def test_frames_come_out_the_same_however_the_stream_is_cut(bodies, cuts):
    stream = b"".join(len(body).to_bytes(4) + body for body in bodies)
    reader, found, cuts = FrameReader(20), [], sorted(cuts)
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        reader.feed(stream[start:end])
        found += iter(reader.next_frame, None)
    assert (found, reader.buffered) == (bodies, 0)


@given(st.lists(damaged(encode(MOVE), st.binary(max_size=3))))
def test_a_reader_never_holds_more_than_one_frame(chunks):
    reader = FrameReader(100)
    for chunk in chunks:
        reader.feed(chunk)
        if attempt(lambda r: list(iter(r.next_frame, None)), reader, Refusal) is None:
            break
        assert reader.buffered < 4 + 100


@settings(max_examples=500)
@given(st.binary() | values.map(msgpack.packb) | damaged(encode(MOVE)[4:], st.binary(max_size=3)))
def test_any_bytes_are_read_or_refused(body):
    with memory_at_most(MEGABYTE):
        read_request(body)


def test_the_short_cut_agrees_on_every_move_with_one_byte_changed():
    sample, accepted = msgpack.packb(MOVE), 0
    for index in range(len(sample)):
        for byte in range(256):
            body = sample[:index] + bytes([byte]) + sample[index + 1 :]
            if isinstance(request := read_request(body), Move):
                assert decode_move(body) == request
                accepted += 1
    assert accepted > 300


@settings(max_examples=300)
@given(st.sampled_from(list(MOVE)), values, st.booleans())
def test_the_short_cut_agrees_when_a_key_is_repeated(key, value, first):
    pairs = [(key, value), *MOVE.items()] if first else [*MOVE.items(), (key, value)]
    read_request(msgpack.Packer().pack_map_pairs(pairs))


@pytest.mark.parametrize("name", sorted(REQUESTS | EVENTS))
@settings(max_examples=15)
@given(st.data())
def test_any_value_in_any_field_is_read_or_refused(name, data):
    kind = (REQUESTS | EVENTS)[name]
    fields = data.draw(st.dictionaries(st.sampled_from(kind.__struct_encode_fields__), values))
    body = msgpack.packb(fields | {"type": name})
    if request := read_request(body):
        assert read_request(encode(request)[4:]) == request
    if unpacked := attempt(unpack, body, Refusal):
        attempt(to_event, unpacked, Refusal)


def filled(unit):
    return b"\x81\xa1a" + unit * ((MAX_CLIENT_FRAME - 3) // len(unit))


@pytest.mark.parametrize(
    "body",
    [
        *(filled(header + b"\xff\xff\xff\xff") for header in (b"\xdd", b"\xdf", b"\xdb", b"\xc6")),
        filled(b"\xdc\x7f\xff"),
        filled(b"\xde\x3f\xff\xa1a"),
        filled(b"\x91"),
        filled(b"\x81\xa1a"),
    ],
    ids=lambda body: body[3:8].hex(),
)
def test_claimed_lengths_and_deep_nesting_allocate_nothing(body):
    with memory_at_most(MEGABYTE):
        assert read_request(body) is None


@pytest.mark.parametrize("item", [{}, [], msgpack.ExtType(1, b"a")], ids=repr)
def test_a_frame_packed_with_small_values_stays_small(item):
    count = (MAX_CLIENT_FRAME - 30) // len(msgpack.packb(item))
    body = msgpack.packb({"type": "hello", "versions": [item] * count})
    with memory_at_most(8 * MEGABYTE):
        assert read_request(body) is None


text_pieces = st.text(max_size=3) | st.sampled_from(
    [*'0189xo/+.,"[]{}\\ \n\0\x1b', "\ud800", "\\ud800", "\u0130", "\u0665", "\xb2", "9" * 5_000]
)


@each_parser
@settings(max_examples=300)
@given(st.data())
def test_any_text_is_refused_or_else_reads_back(parse, write, sample, data):
    text = data.draw(damaged(sample, text_pieces) | st.text())
    with memory_at_most(MEGABYTE):
        value = attempt(parse, text, NotationError)
    if value is not None:
        assert parse(write(value)) == value


@each_parser
@pytest.mark.parametrize("unit", [" ", "9", "\n", "e5 ", "1.", "{", '" ', "[a "])
def test_a_megabyte_of_text_is_refused_without_a_hang(parse, write, sample, unit):
    filler = unit * (MEGABYTE // len(unit))
    for text in (filler + "!", sample + filler + "!", '[x "' + filler):
        with memory_at_most(4 * MEGABYTE):
            assert attempt(parse, text, NotationError) is None


@each_parser
@pytest.mark.parametrize("unit", [" ", "9", "1.", "{", '" '])
def test_long_text_within_the_limits_is_refused_without_a_hang(parse, write, sample, unit):
    filler = unit * (60_000 // len(unit))
    for text in (filler + "!", sample + filler + "!", '[x "' + filler):
        assert attempt(parse, text, NotationError) is None
