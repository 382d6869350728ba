"""Names, tokens, and coming and going."""

import secrets
from functools import partial
from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.clock import DAY_MS

from ...store import locks
from ...store.base import Database, Row, Transaction
from ...store.notices import Dismiss, Snapshot
from .. import tournaments
from ..games import absence, actions
from ..lobby import challenges, seeks
from ..records import audit, games, labels, people, players, rights
from ..records.players import Player
from ..routes import Caller, command
from . import display_names

GUEST_SWEEP_MS = 60_000


class Arrival(NamedTuple):
    serial: int  # tells this connection from the node's others
    address: str
    in_the_clear: bool
    abandoned: bool  # the client gave up waiting, as it does when a node is frozen
    single_user: bool = False  # the server is a `sttt play`'s own, which brings its own house bots


class Login(NamedTuple):
    player: Player
    token: str
    rights: rights.Rights | None
    ended: list[m.GameOver]
    live: list[Snapshot]


def log_in(tx: Transaction, hello: m.Hello, arrival: Arrival) -> Login:
    tx.lock_only(locks.name(hello.name or hello.token or f"{tx.node}/{arrival.serial}"))
    held = None
    if hello.admin_token is not None:
        held = rights.sign_in(tx, hello.admin_token, arrival.address, arrival.in_the_clear)
    before = person = None
    if hello.token is not None:
        if tx.overlaps:
            tx.lock(locks.player(owner(tx, hello.token, hello.name)[0].id))
        before, person = owner(tx, hello.token, hello.name)
    shown = None if before else display_names.chosen_in(hello)
    name = before.name if before else hello.name or _unused_name(tx, shown)
    if (reason := players.ban_reason(tx, name)) is not None:
        raise Refusal(
            ErrorCode.BANNED,
            f"{before.label if before else shown or name} is banned{reason and ': '}{reason}",
        )
    only_looks = shown is None and before is None
    if tx.draining and not (held or only_looks or (before and before.playing)):
        raise Refusal(ErrorCode.SHUTTING_DOWN, "the server is about to stop")
    if before and before.online and hello.if_free:
        raise Refusal(ErrorCode.REPLACED, f"{before.label} is connected from somewhere else")
    if before and before.online and arrival.abandoned:
        raise Refusal(ErrorCode.REPLACED, "a closed connection cannot replace an open one")
    if before and hello.token:
        if before.session is not None:
            why = "a newer connection has taken over this name"
            tx.post(before.node, Dismiss(before.id, before.session, ErrorCode.REPLACED, why))
            withdraw_offers(tx, before.id)
        number, token = before.id, hello.token
    else:
        number, token = _new_guest(tx, name, shown, bool(hello.human), arrival)
    session = tx.node << 32 | arrival.serial
    tx.execute(
        "UPDATE players SET node = ?, session = ?, address = ?, seen_at = ?, "
        "absence_due_at = NULL, looking = ? WHERE id = ?",
        *(tx.node, session, arrival.address, tx.now, int(not hello.says_looking), number),
    )
    if person:  # so that moving one member of a team closes no other's connection
        tx.execute("UPDATE people SET session = ? WHERE id = ?", session, person)
    if before and hello.human is not None and hello.human != before.human:
        # An account from a roster learns its kind at its first hello; a rating then fixes it.
        # A team that signs in to hand its bot in is still a bot.
        tx.execute(
            "UPDATE players SET human = ? WHERE id = ? "
            "AND NOT EXISTS (SELECT 1 FROM ratings WHERE player = players.id) "
            "AND (human = 1 OR NOT EXISTS (SELECT 1 FROM entrants JOIN tournaments "
            "ON tournaments.id = tournament WHERE player = players.id AND hosted = 1))",
            *(hello.human, number),
        )
    [player] = players.where(tx, "id = ?", number)
    took_over = bool(before and before.online) or None
    audit.log(tx, "connected", name=player.label, address=arrival.address, took_over=took_over)
    login = Login(player, token, held, [], [])
    if before:
        _resume(tx, before, login)
        tournaments.tell_missed(tx, player)
    return login


def owner(db: Database, token: str, name: str | None = None) -> tuple[Player, int | None]:
    """The token's player, and the person if it is the token of a team's member."""
    if player := players.by_token(db, token):
        if name is None or name.lower() == player.name.lower():
            return player, None
        if name.lower() in players.former_names(db, player.id):  # it may not have heard yet
            return player, None
        raise Refusal(ErrorCode.BAD_TOKEN, f"that token does not belong to {name}")
    # A member may have been moved to another team, so the name says nothing.
    if (member := people.by_token(db, token)) and (team := players.by_id(db, member.player)):
        return team, member.person
    raise Refusal(
        ErrorCode.BAD_TOKEN,
        "the token is unknown here: it is mistyped, was reset, or was a guest's and has expired",
    )


def _new_guest(
    tx: Transaction, handle: str, shown: str | None, human: bool, arrival: Arrival
) -> tuple[int, str]:
    """`shown` is None for one who chose no name."""
    house = arrival.single_user and not human
    if shown and not house:
        try:
            for name in {handle, shown}:
                display_names.claim(tx, name)
        except Refusal as refusal:
            raise Refusal(ErrorCode.NAME_TAKEN, refusal.message) from None
    free_name(tx, handle)
    number, token = players.create(
        tx, handle, registered=False, human=human, chosen=shown is not None, house=house
    )
    if shown and shown != handle:
        labels.store(tx, number, handle, shown, from_host=False)
    return number, token


def _unused_name(db: Database, shown: str | None) -> str:
    if shown:
        return display_names.free_handle(db, shown)
    while players.by_name(db, name := f"guest-{secrets.token_hex(3)}"):
        pass
    return name


def free_name(tx: Transaction, name: str) -> None:
    """Takes it from a guest that no longer holds it, or refuses."""
    tx.lock(locks.name(name))
    if holder := players.by_name(tx, name):
        tx.lock(locks.player(holder.id))
        holder = players.by_id(tx, holder.id)
    if holder is None:
        return
    if tournaments.holds_name(tx, holder):
        raise Refusal(
            ErrorCode.NAME_TAKEN,
            f"the name {name} is taken: choose another, or sign in if it is yours",
        )
    players.forget(tx, holder.id)


def _resume(tx: Transaction, before: Player, login: Login) -> None:
    """`before` is the player as it was until this hello."""
    span = tx.healthy_span(before.node) if before.playing and before.node != tx.node else None
    plies, seated = {}, games.seated(tx, before.id)
    live = [game for game in seated if not game.result]
    tx.lock(*(locks.game(game.id) for game in live))
    login.ended.extend(tx.each(partial(games.game_over, tx), [g for g in seated if g.result]))
    for game, (snapshot, log) in zip(live, tx.each(partial(games.follow, tx), live), strict=True):
        if before.node != tx.node:
            games.announce_homes(tx, snapshot, log)
        if span:
            # Changing nodes must not buy time, so the turn goes on from where it was.
            snapshot.used_ms = max(0, span[1] - max(span[0], log.moved_at, before.clock_from))
        login.live.append(snapshot)
        plies[game] = games.ply_of(log)
        if news := actions.draw_news(game, game.side_of(before.id) or "x", plies[game]):
            players.tell(tx, login.player, news)
    absence.note(tx, login.player, "takeover" if before.online else "return", plies)
    if before.clock_from > tx.now or (before.node != tx.node and not span):
        tx.execute("UPDATE players SET clock_from = ? WHERE id = ?", tx.now, before.id)


def log_out(tx: Transaction, caller: Caller, *, by_server: bool = False) -> None:
    """Does nothing if a newer connection has the name. `by_server` if the server caused it."""
    tx.lock_only(locks.player(caller.player))
    for row in tx.execute(
        "UPDATE players SET session = NULL, seen_at = ?, left_at = ?, "
        "clock_from = CASE ? WHEN 1 THEN ? ELSE clock_from END "
        f"WHERE id = ? AND session = ? RETURNING {players.COLUMNS}",
        *(tx.now, tx.now, by_server, tx.now + tx.limits.return_ms, *caller),
    ):
        withdraw_offers(tx, caller.player)
        player = Player._make(row)
        audit.log(tx, "disconnected", name=player.label, live_games=player.playing or None)
        if player.playing:
            absence.note_departure(tx, player, "outage" if by_server else "drop")


def withdraw_offers(tx: Transaction, player: int) -> None:
    seeks.withdraw(tx, player)
    challenges.withdraw(tx, player)


def dismiss(
    tx: Transaction, player: Player, code: str, message: str, *, by_server: bool = False
) -> None:
    """Closes the player's connection, if it has one, on whichever node."""
    if player.session is not None:
        tx.post(player.node, Dismiss(player.id, player.session, code, message))
        log_out(tx, Caller(player.id, player.session), by_server=by_server)


@command(m.Register)
def register(tx: Transaction, caller: Caller, request: m.Register) -> None:
    tx.lock_only(locks.player(caller.player))
    player = players.calling(tx, caller)
    if player.registered:
        return
    players.check_name(player.name)  # a guest from an earlier release may have any name
    if not players.is_open(tx, "registration"):
        raise Refusal(ErrorCode.FORBIDDEN, "the host has closed registration")
    tx.execute("UPDATE players SET registered = 1, named = 1 WHERE id = ?", caller.player)


_AWAY = "registered = 0 AND session IS NULL"
# The `+ 0` keeps the search off the index of all guests who are away, which may be a million.
_HELD = (
    f"registered + 0 = 0 AND session IS NULL AND id IN ({tournaments.HELD_PLAYERS} UNION "
    "SELECT x_id FROM games WHERE result IS NULL UNION SELECT o_id FROM games WHERE result IS NULL)"
)


def _lapsed_guests(db: Database) -> list[Row]:
    cutoff = db.now - DAY_MS - GUEST_SWEEP_MS
    return db.rows(f"SELECT id FROM players WHERE {_AWAY} AND seen_at < ? LIMIT 2000", cutoff)


def sweep_guests(tx: Transaction) -> None:
    """A guest's token lasts a day after its name was last held."""
    if not (tx.row(f"SELECT 1 FROM players WHERE {_HELD} LIMIT 1") or _lapsed_guests(tx)):
        return
    tx.lock_all()
    tx.execute(f"UPDATE players SET seen_at = ? WHERE {_HELD}", tx.now)
    for (guest,) in _lapsed_guests(tx):
        players.forget(tx, guest)


def install_admin_token(tx: Transaction, holder: str, token: str) -> None:
    """Each node brings its own admin token, and each is good on every node."""
    hashed = players.hash_token(token)
    tx.execute("DELETE FROM admin_tokens WHERE holder = ? OR token_hash = ?", holder, hashed)
    tx.execute("INSERT INTO admin_tokens VALUES (?, ?)", holder, hashed)
