"""The server's real loop and store, with no sockets, no threads and a clock moved by hand."""

import math

import msgpack

from sttt_protocol.messages import Limits
from sttt_server.core import turn
from sttt_server.core.clock import TICK_MS
from sttt_server.net.framing import FramingLayer
from sttt_server.services.accounts import login
from sttt_server.settings import Settings
from sttt_server.store.opening import open_store
from sttt_server.store.pipeline import Pipeline, run_lookup
from sttt_server.store.sqlite import SqliteStore
from sttt_server.store.writer import Writer
from tests.support.wire import Wire, frame

ADMIN_TOKEN = "the host's secret"


class InlinePipeline(Pipeline):
    def __init__(self, writer):
        super().__init__(writer, wake=lambda: None)
        self.reader = writer.store.open_reader()
        self.waiting = None

    def commit(self, batch):
        self.waiting = batch

    def wait_for_commit(self, seconds):
        pass

    def finish_commit(self):
        batch, self.waiting = self.waiting, None
        if batch:
            self.writer.commit(batch)
            self.committed.append(batch)

    def look_up(self, lookup):
        self.completed.append(run_lookup(self.reader, lookup))


class NoSockets:
    """Clients hand their bytes straight to their sessions, and get each write at once."""

    def __init__(self):
        self.unread = []  # clients and their bytes, for a test that wants the loop to read them

    def read(self):
        while self.unread:
            client, data = self.unread.pop(0)
            client.layer.receive(data)

    def flush(self, *_):
        pass

    flush_delayed = flush_audience = keep_up = wake = flush


class Core:
    def __init__(self, folder, database=None, **limits):
        self.folder, self.database = folder, database
        self.settings = Settings(limits=Limits(**limits))
        self.real_ms = 0
        self.epoch_ms = 1_800_000_000_000  # change it to make the system clock jump
        self.stalled = False  # while set, no commit finishes
        self.crowded = False  # while set, a batch has room for only one job
        self.quick_disk = False  # while set, the loop comes to commit moves itself
        self.clients = []
        self.start()
        # While this is open, SQLite does none of the tidying that a real crash would skip.
        self._bystander = self.store.open_reader()

    def close(self):
        self.crash()
        self._bystander.close()

    def wall_ms(self):
        return self.epoch_ms + self.real_ms

    def start(self):
        if self.database:
            self.store = open_store(self.folder, self.database)
        else:
            self.store = SqliteStore(self.folder, self.wall_ms, lambda: self.real_ms)
            self.store.link.rows("PRAGMA synchronous = OFF")
            self.store.join()
        self.pipeline = InlinePipeline(Writer(self.store, self.settings.limits))
        self.store.job_seconds = math.inf  # real time plays no part here
        self.network = network = NoSockets()
        self.unread = network.unread
        self.loop = turn.Core(self.settings, self.pipeline, network, lambda: self.real_ms)
        self.turn, self.submit = self.loop.turn, self.loop.state.commits.submit
        self.submit(lambda tx: login.install_admin_token(tx, "", ADMIN_TOKEN))
        self.settle()

    def crash(self):
        """All that was only in memory is lost."""
        for client in self.clients:
            client.closed = True
        self.clients = []
        self.pipeline.reader.close()
        self.store.close()

    def restart(self, down_ms=0):
        self.crash()
        self.real_ms += down_ms
        self.start()

    def settle(self):
        self.pipeline.writer.quick_seconds = math.inf if self.quick_disk else 0
        self.turn()
        while not self.stalled and (self.pipeline.waiting or self.pipeline.completed):
            self.pipeline.finish_commit()
            if self.crowded:
                self.store.job_seconds = 0
            self.turn()

    def wait(self, ms, *, settle_at_end=True):
        end = self.real_ms + ms
        while self.real_ms < end:
            self.real_ms = min(end, self.real_ms + TICK_MS)
            self.loop.read_clock()
            if settle_at_end or self.real_ms < end:
                self.settle()

    def connect(self, address="127.0.0.1"):
        self.clients.append(Client(self, address))
        return self.clients[-1]

    def player(self, name=None, **fields):
        return self.connect().hello(name, **fields)

    def account(self, name, **fields):
        client = self.player(name, **fields)
        assert client.ask("register")["type"] == "ok"
        return client

    def host(self):
        return self.player(admin_token=ADMIN_TOKEN)

    def rows(self, sql, *parameters):
        with self.pipeline.reader.snapshot() as db:
            return db.rows(sql, *parameters)


class MemoryLink:
    address = refusal = None
    backed_up = encrypted = False

    def __init__(self, client, address):
        self.client, self.address, self.peer = client, address, self

    def write(self, data, when="now"):
        while data and not self.client.closed:
            end = 4 + int.from_bytes(data[:4])
            self.client.arrived.append(msgpack.unpackb(data[4:end]))
            data = data[end:]

    def close(self):
        self.client.closed = True

    def set_reading(self, reading):
        self.reading = reading

    def has_hung_up(self):
        return False

    def expect(self, *_):
        pass

    count_memory = expect


class Client(Wire):
    def __init__(self, core, address):
        self.core = core
        self.closed = False
        self.arrived, self.unread = [], []
        self.link = MemoryLink(self, address)
        self.layer = FramingLayer(self.link, core.loop)

    def send(self, type, **fields):
        self.send_bytes(frame({"type": type, **fields}))

    def send_bytes(self, data):
        """The server reads it at once, but commits nothing until somebody waits for a message."""
        if not self.closed:
            self.core.loop.read_clock()
            self.layer.receive(data)

    def close(self, clean=True):
        if not self.closed:
            self.closed = True
            if clean:
                self.layer.finish()
            else:
                self.layer.lost()

    def _read(self):
        if not self.arrived:
            self.core.settle()
        return self.arrived.pop(0) if self.arrived else None
