"""The host's controls over players, and over who may come."""

from collections import defaultdict

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m

from ...domain.display_names import ascii_names
from ...settings import limit_key
from ...store.base import Database, Transaction
from .. import tournaments
from ..games import ending
from ..records import audit, identity, labels, people, players, rights
from ..routes import Caller, command, query
from . import display_names, erasing, login, members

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
        raise Refusal(ErrorCode.NOT_FOUND, f"{player.label} is not online")
    login.dismiss(tx, player, ErrorCode.KICKED, _because("the host sent you off", request.reason))
    audit.about(tx, "kick", player.id, request.reason)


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
    audit.about(tx, "ban", player.id, request.reason)


@command(m.Unban)
def unban(tx: Transaction, caller: Caller, request: m.Unban) -> None:
    """A ban outlives a guest's row, so the name may be nobody's now."""
    player, shown = players.find(tx, request.name), display_names.read(request.name)
    handle = player.name if player else next(ascii_names(shown))
    if not tx.execute("DELETE FROM bans WHERE name = ? RETURNING name", handle.lower()):
        raise Refusal(ErrorCode.NOT_FOUND, f"{shown} is not banned")
    if player:
        audit.about(tx, "unban", player.id)
    else:
        audit.record(tx, "unban", handle)


@command(m.ResetToken)
def reset_token(tx: Transaction, caller: Caller, request: m.ResetToken) -> m.Tokens:
    if not players.find(tx, request.name) and (member := people.find(tx, request.name)):
        return members.reset_token(tx, member)
    player, token = players.named(tx, request.name), identity.new_token(tx)
    rights.check_may_let_in(tx, player)
    if player.house:
        raise Refusal(ErrorCode.FORBIDDEN, f"{player.label} is a house bot: its token is fixed")
    tx.execute(
        "UPDATE players SET token_hash = ? WHERE id = ?", players.hash_token(token), player.id
    )
    login.dismiss(tx, player, ErrorCode.KICKED, "the host has reset your token")
    audit.about(tx, "reset_token", player.id)
    return m.Tokens(tokens=[m.IssuedToken(player.name, token)])


@command(m.ErasePlayer)
def erase(tx: Transaction, caller: Caller, request: m.ErasePlayer) -> m.Erased:
    return m.Erased(erasing.erase_named(tx, request.name))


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
    handle = "coalesce((SELECT name FROM players WHERE players.id = audit.player), subject)"
    subject = labels.column("audit.player", handle)
    rows = db.rows(f"SELECT done_at, action, {subject}, note FROM audit ORDER BY id DESC LIMIT 200")
    return m.Audit(entries=[m.AuditEntry(*row) for row in rows])
