"""A server that says only what a test tells it to, for what the real one does only by chance."""

from contextlib import asynccontextmanager

import trio

from sttt_client.tasks import background_tasks
from sttt_protocol import Clock, TimeLeft
from sttt_protocol.codec import MAX_CLIENT_FRAME, FrameReader, encode, unpack
from sttt_protocol.messages import Error, GameState, Limits, Pong, Welcome, YourTurn

TIME_LEFT = TimeLeft(60_000, 60_000)


def game_state(game="1", side="x"):
    return GameState(game, "me", "you", side, "standard", Clock(move_ms=60_000), 0, [], TIME_LEFT)


def first_turn(game="1"):
    return YourTurn(game, "standard", "x", 0, [], list(range(81)), TIME_LEFT)


class Peer:
    def __init__(self, stream):
        self.stream = stream
        self._frames = FrameReader(MAX_CLIENT_FRAME)

    async def say(self, *messages):
        await self.stream.send_all(b"".join(map(encode, messages)))

    async def hear(self):
        """The next message but a heartbeat or an entrant's poll. None at the end."""
        while (body := self._frames.next_frame()) is None:
            if not (data := await self.stream.receive_some()):
                return None
            self._frames.feed(data)
        message = unpack(body)
        if message.get("id") == "alive":
            await self.say(Pong(re="alive"))
        elif message["type"] == "get_entry_status":
            await self.say(Error(code="not_found", message="", fatal=False, re=message["id"]))
        else:
            return message
        return await self.hear()

    async def welcome(self):
        self.hello = await self.hear()
        await self.say(Welcome(1, "me", "secret", Limits(), [], re=self.hello["id"]))

    async def catch_up(self, *messages):
        """Greets a session, and resumes it with these messages."""
        await self.welcome()
        ping = await self.hear()
        await self.say(*messages, Pong(re=ping["id"]))


@asynccontextmanager
async def scripted_server(*scripts):
    """Gives its address. Each script serves one connection, and must have finished by the end."""
    [listener] = await trio.open_tcp_listeners(0, host="127.0.0.1")
    finished = trio.Event()

    async def serve():
        for script in scripts:
            async with await listener.accept() as stream:
                await script(Peer(stream))
        finished.set()

    async with listener, background_tasks() as tasks:
        tasks.start_soon(serve)
        yield f"127.0.0.1:{listener.socket.getsockname()[1]}"
        await finished.wait()
