"""The wire over a byte stream: a length, then a message."""

from sttt_protocol import Refusal
from sttt_protocol.codec import FrameReader

from ..hub import Hub
from ..link import Link
from ..session import Session
from .layer import Layer


class FramingLayer(Layer):
    __slots__ = ("_frames", "_limit", "_session")

    def __init__(self, below: Link, hub: Hub) -> None:
        super().__init__(below)
        self._limit = hub.limits.frame_bytes
        self._frames: FrameReader | None = None  # only while a frame is unfinished
        self._session = Session(hub, below)  # it refuses a link that is over a limit

    def receive(self, data: bytes) -> None:
        frames = self._frames
        if frames is None and int.from_bytes(data[:4]) == len(data) - 4 <= self._limit:
            self._session.receive(data[4:])
            return
        advanced = frames is None
        frames = frames or FrameReader(self._limit)
        frames.feed(data)
        try:
            while (body := frames.next_frame()) is not None:
                self._session.receive(body)
                advanced = True
        except Refusal as refusal:
            self._session.refuse_in_turn(refusal)
        self._frames = frames if frames.buffered else None
        if advanced:
            self.below.expect("frame", bool(frames.buffered))

    def refuse(self, refusal: Refusal) -> None:
        self._session.refuse(refusal)

    def finish(self) -> None:
        self._session.finish()

    def lost(self) -> None:
        self._session.lost()
