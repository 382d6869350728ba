"""HTTP and WebSocket on the web port.

From the hub: `hub.settings` (trusts, web_origins), `hub.limits`, `hub.problem()` (None when
healthy, else a sentence for a 503), `hub.metrics.render()` (bytes, Prometheus text format).
Use `Session(hub, self)` as `net.framing` does; call `expect("frame", ...)` for unfinished messages.
"""

from sttt_protocol import Refusal

from ..hub import Hub
from ..link import Link
from ..net.layer import Layer


class WebLayer(Layer):
    def __init__(self, below: Link, hub: Hub) -> None:
        super().__init__(below)

    def receive(self, data: bytes) -> None:
        self.close()

    def refuse(self, refusal: Refusal) -> None:
        self.close()

    def lost(self, clean: bool) -> None:
        pass
