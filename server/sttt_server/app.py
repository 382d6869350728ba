"""A whole server process: its files, listeners, signals and background tasks."""

import gc
import json
import socket
import ssl
import sys
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import structlog
import trio
from msgspec.structs import replace

from sttt_protocol.messages import AdminTokenFile
from sttt_protocol.proof import admin_proof

from . import addresses, system
from .awake import keep_awake
from .core.link import Link
from .house import House
from .listeners import LOOPBACK, CannotStart, Listeners, bind, bind_all
from .net import certificates
from .net.certificates import GivenCertificate
from .net.framing import FramingLayer
from .net.layer import Layer, Stack
from .net.proxy import ProxyLayer
from .net.tls import OptionalTlsLayer, TlsLayer
from .node import Node
from .services import backups
from .services.accounts import login
from .services.records import identity
from .services.records.identity import Identity
from .settings import Settings
from .store.base import Store, StoreError
from .store.folder import admin_token, locked, write_private
from .store.opening import open_store
from .store.sqlite import SqliteStore
from .store.sqlite.backups import Backups
from .web.http import HttpLayer

BACKUP_LOOK_SECONDS = 2
log = structlog.get_logger()


def run(settings: Settings, folder: Path) -> None:
    """Serves until it is told to stop. Raises CannotStart or StoreError."""
    given = _given_certificate(settings)
    settings = _fit_connections(settings)
    with ExitStack() as stack:
        stack.enter_context(locked(folder))
        listeners = bind_all(settings, stack)
        store = open_store(folder, settings.database)
        # A thread that computes must not keep the event loop from the players for long.
        sys.setswitchinterval(0.0002)
        try:
            trio.run(_serve, settings, store, folder, listeners, given)
        except ExceptionGroup as group:
            error: Exception | None = group.subgroup(StoreError)
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            raise error or group from None


async def _serve(
    settings: Settings,
    store: Store,
    folder: Path,
    listeners: Listeners,
    given: GivenCertificate | None,
) -> None:
    host, port = listeners.wire[0].getsockname()[:2]
    web_port = listeners.web[0].getsockname()[1]
    settings = replace(settings, host=host, host_name=settings.host, port=port, web_port=web_port)
    token_path = folder / "admin.token"
    token = admin_token(token_path)
    console_url = addresses.of_the_console(settings, *listeners.web[-1].getsockname()[:2])
    addresses.write_console_file(folder / "console.html", console_url, token)
    proof = admin_proof(token, listeners.wire[-1].getsockname()[1])
    holder = "" if store.kind == "sqlite" else f"{socket.gethostname()}:{folder}"
    node = Node(settings, store, AdminTokenFile(str(token_path), proof))
    wire = partial(FramingLayer, core=node.core)
    web = partial(HttpLayer, core=node.core, connections=node.poller.connections, admin_token=token)
    async with trio.open_nursery() as nursery:
        await nursery.start(_watch_signals, node)
        nursery.start_soon(node.serve)
        await node.run_job(partial(login.install_admin_token, holder=holder, token=token))
        own = await _identity(node, folder / "identity.pem")
        tls = certificates.server_context(folder / "identity.pem", given)
        for listener in listeners.wire:
            node.poller.listen(listener, _stack(settings, tls, wire))
        for listener in listeners.web:
            node.poller.listen(listener, _stack(settings, tls, web))
        if isinstance(store, SqliteStore) and not settings.single_user:
            nursery.start_soon(_keep_backups, store.backups)
        nursery.start_soon(keep_awake, node)
        if settings.house:
            private = bind(LOOPBACK, 0, "--house")
            node.poller.listen(private, wire)
            nursery.start_soon(House(node, folder, private.getsockname()[1]).run)
        if settings.exit_with_stdin:
            nursery.start_soon(_watch_stdin, node)
        gc.freeze()
        gc.set_threshold(5000, 4)  # seldom while games only come and go, and never for long
        _announce(settings, folder, console_url, own.fingerprint)
        log.info("started", data=str(folder), store=store.kind, node=store.node)
        await node.stopping.wait()
        await node.say_goodbye()
        nursery.cancel_scope.cancel()
    log.info("stopped")


async def _identity(node: Node, path: Path) -> Identity:
    """It is made at the first start. OpenSSL reads it only from a file, so `path` gets a copy.

    That copy also serves a database that has none, such as a backup from before an upgrade.
    """
    if not (own := await node.run_job(identity.stored)):
        new = certificates.read_identity(path) or certificates.new_identity()
        own = await node.run_job(partial(identity.establish, new=new))
    write_private(path, own.pem)
    return own


def _stack(settings: Settings, tls: ssl.SSLContext, top: Stack) -> Stack:
    inner = partial(TlsLayer if settings.tls_cert else OptionalTlsLayer, context=tls, stack=top)

    def build(link: Link) -> Layer:
        proxied = settings.proxy_protocol and settings.trusts(link.peer.address)
        return ProxyLayer(link, inner) if proxied else inner(link)

    return build


def _announce(settings: Settings, folder: Path, console_url: str, fingerprint: str) -> None:
    address = addresses.with_port(settings.host, settings.port)
    page = addresses.of_the_page(settings).network_url or addresses.on_this_machine(settings)
    console_file, token_file = folder / "console.html", folder / "admin.token"
    if settings.json:
        facts = {"address": address, "web_url": page, "fingerprint": fingerprint}
        print(json.dumps(facts | {"admin_token_file": str(token_file)}), flush=True)
        return
    print(f"data in {folder}")
    print(f"web on {page}")
    print(f"host's console: open {console_file}, or {console_url} with {token_file}")
    print(f"certificate's fingerprint: {fingerprint}")
    print(f"listening on {address}", flush=True)


async def _watch_signals(node: Node, task_status: trio.TaskStatus[None]) -> None:
    with trio.open_signal_receiver(*system.STOP_SIGNALS, *system.DRAIN_SIGNALS) as signals:
        task_status.started()
        async for received in signals:
            if received in system.DRAIN_SIGNALS:
                node.core.upkeep.drain()
            else:
                node.stopping.set()


async def _watch_stdin(node: Node) -> None:
    with suppress(OSError):
        while await system.read_stdin():
            pass
    node.stopping.set()


async def _keep_backups(kept: Backups) -> None:
    """One that is cut short by the server's end leaves only a file that the next clears away."""
    while True:
        await trio.sleep(BACKUP_LOOK_SECONDS * (30 if kept.trouble else 1))
        try:
            await trio.to_thread.run_sync(backups.catch_up, kept, abandon_on_cancel=True)
        except Exception as error:
            log.exception("backup_failed")
            kept.trouble = f"the server failed to back itself up: {error}"


def _given_certificate(settings: Settings) -> GivenCertificate | None:
    if not settings.tls_cert:
        return None
    try:
        return GivenCertificate(settings.tls_cert, settings.tls_key)
    except OSError as error:
        files = " and ".join(filter(None, (settings.tls_cert, settings.tls_key)))
        raise CannotStart(
            f"cannot load a PEM certificate and its unencrypted key from {files}: {error}"
        ) from None


def _fit_connections(settings: Settings) -> Settings:
    """Makes room for as many connections as the system allows, and promises no more."""
    connections = min(settings.limits.connections, system.MOST_CONNECTIONS)
    if connections < settings.limits.connections:
        log.info("connections_limited", most=connections, reason="this system takes no more")
    wanted = connections + 1024
    if (allowed := system.allow_descriptors(wanted)) < min(wanted, 10_100):
        log.warning("few_file_descriptors", allowed=allowed, advice="raise `ulimit -n`")
    return replace(settings, limits=replace(settings.limits, connections=connections))
