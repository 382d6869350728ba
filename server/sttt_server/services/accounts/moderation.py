"""The host's controls over players, and over who may come."""

from collections import defaultdict

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...settings import limit_key
from ...store.base import Database, Transaction
from .. import tournaments
from ..games import ending
from ..records import audit, players, rights
from ..routes import Caller, command, query
from . import login

CONNECTIONS_PAGE = 5000
SHARED_ADDRESSES = 200
NAMES_AT_AN_ADDRESS = 100


@query(m.GetConnections)
def get_connections(db: Database, request: m.GetConnections) -> m.Connections:
    rows = db.rows(
        "SELECT name, human, registered, address, seen_at, playing FROM players "
        "WHERE session IS NOT NULL AND lower(name) > ? ORDER BY lower(name) LIMIT ?",
        *((request.after or "").lower(), CONNECTIONS_PAGE + 1),
    )
    visitors = [
        m.Visitor(name, bool(human), bool(kept), *rest) for name, human, kept, *rest in rows
    ]
    return m.Connections(connections=visitors[:CONNECTIONS_PAGE], more=len(rows) > CONNECTIONS_PAGE)


def _because(what: str, reason: str | None) -> str:
    return f"{what}: {reason}" if reason else what


@command(m.Kick)
def kick(tx: Transaction, caller: Caller, request: m.Kick) -> None:
    player = players.named(tx, request.name)
    if not player.online:
        raise Refusal(ErrorCode.NOT_FOUND, f"{player.name} is not online")
    login.dismiss(tx, player, ErrorCode.KICKED, _because("the host sent you off", request.reason))
    audit.record(tx, "kick", player.name, request.reason)


@command(m.Ban)
def ban(tx: Transaction, caller: Caller, request: m.Ban) -> None:
    player = players.named(tx, request.name)
    tx.execute(
        "INSERT INTO bans VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET reason = excluded.reason",
        *(player.name.lower(), request.reason or ""),
    )
    login.dismiss(tx, player, ErrorCode.BANNED, _because("the host banned you", request.reason))
    tournaments.player_banned(tx, player._replace(session=None))
    ending.forfeit_all(tx, player.id)
    audit.record(tx, "ban", player.name, request.reason)


@command(m.Unban)
def unban(tx: Transaction, caller: Caller, request: m.Unban) -> None:
    if players.ban_reason(tx, request.name) is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"{request.name} is not banned")
    tx.execute("DELETE FROM bans WHERE name = ?", request.name.lower())
    audit.record(tx, "unban", request.name)


@command(m.ResetToken)
def reset_token(tx: Transaction, caller: Caller, request: m.ResetToken) -> m.Tokens:
    player, token = players.named(tx, request.name), players.new_token()
    rights.check_may_let_in(tx, player)
    if player.house:
        raise Refusal(ErrorCode.FORBIDDEN, f"{player.name} is a house bot: its token is fixed")
    tx.execute(
        "UPDATE players SET token_hash = ? WHERE id = ?", players.hash_token(token), player.id
    )
    login.dismiss(tx, player, ErrorCode.KICKED, "the host has reset your token")
    audit.record(tx, "reset_token", player.name)
    return m.Tokens(tokens=[m.IssuedToken(player.name, token)])


def _switch(tx: Transaction, name: players.Switch, is_open: bool) -> None:
    tx.execute(
        "INSERT INTO switches VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        *(name, is_open),
    )
    audit.record(tx, f"set_{name}", "open" if is_open else "closed")


@command(m.SetRegistration)
def set_registration(tx: Transaction, caller: Caller, request: m.SetRegistration) -> None:
    _switch(tx, "registration", request.open)


@command(m.SetGuests)
def set_guests(tx: Transaction, caller: Caller, request: m.SetGuests) -> None:
    _switch(tx, "guests", request.open)
    if not request.open:
        offering = "id IN (SELECT player FROM seeks UNION SELECT challenger FROM challenges)"
        for guest in players.where(tx, f"registered = 0 AND {offering}"):
            login.withdraw_offers(tx, guest.id)


@query(m.GetSwitches)
def get_switches(db: Database, request: m.GetSwitches) -> m.Switches:
    return m.Switches(players.is_open(db, "registration"), players.is_open(db, "guests"))


@query(m.GetSharedAddresses)
def get_shared_addresses(db: Database, request: m.GetSharedAddresses) -> m.SharedAddresses:
    accounts = defaultdict(list)
    for name, address in db.rows(
        "SELECT name, address FROM players WHERE registered = 1 AND house = 0 AND address != '' "
        "ORDER BY lower(name)"
    ):
        accounts[limit_key(address)].append(name)
    shared = sorted((-len(names), key) for key, names in accounts.items() if len(names) > 1)
    return m.SharedAddresses(
        [
            m.SharedAddress(key, accounts[key][:NAMES_AT_AN_ADDRESS])
            for _, key in shared[:SHARED_ADDRESSES]
        ]
    )


@query(m.GetAudit)
def get_audit(db: Database, request: m.GetAudit) -> m.Audit:
    rows = db.rows("SELECT done_at, action, subject, note FROM audit ORDER BY id DESC LIMIT 200")
    return m.Audit(entries=[m.AuditEntry(*row) for row in rows])
