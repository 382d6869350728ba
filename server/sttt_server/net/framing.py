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
        if frames is None:
            # Whole short frames, which is nearly all, are cut without a buffer.
            start, size = 0, len(data)
            while start + 4 < size and not (data[start] or data[start + 1] or data[start + 2]):
                end = start + 4 + data[start + 3]
                if end > size:
                    break
                self._session.receive(data[start + 4 : end])
                if end == size:
                    return
                start = end
            data = data[start:]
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
