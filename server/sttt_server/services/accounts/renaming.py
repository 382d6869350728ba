"""Renaming a player. Its handle follows the new name, so that a rude one is left nowhere.

Records name players by id, so no text is searched or replaced. Games and entrants keep a copy of
the handle, since a guest's row is deleted in time.
"""

from sttt_protocol import ErrorCode, Refusal
from sttt_protocol import messages as m
from sttt_protocol.messages.base import is_name
from sttt_protocol.rules import SIDES

from ...store.base import Transaction
from .. import tournaments
from ..records import audit, labels, players
from ..records.players import Player
from ..routes import Caller, command
from . import display_names, login


def refuse_house_bot(player: Player) -> None:
    if player.house:
        raise Refusal(ErrorCode.FORBIDDEN, f"{player.label} is a house bot, and keeps its name")


@command(m.RenamePlayer)
def rename(tx: Transaction, caller: Caller, request: m.RenamePlayer) -> None:
    player, shown = players.named(tx, request.name), display_names.read(request.to)
    refuse_house_bot(player)
    players.check_name(shown)
    handle = shown if is_name(shown) else display_names.free_handle(tx, shown, player.id)
    if handle != player.name:
        _change_handle(tx, player, handle)
    labels.store(tx, player.id, handle, shown, from_host=True)
    labels.relabel_look_alikes(tx, player.name)
    labels.announce(tx, player.name, handle)
    audit.about(tx, "rename", player.id, f"was {player.label}")


def _change_handle(tx: Transaction, player: Player, handle: str) -> None:
    if handle.lower() != player.name.lower():
        _claim(tx, handle)
        tx.execute(
            "INSERT INTO bans SELECT ?, reason FROM bans WHERE name = ?",
            *(handle.lower(), player.name.lower()),
        )
    former = " ".join({*players.former_names(tx, player.id), player.name.lower()})
    # After this code every client connects again, and so learns its name without losing a game.
    why = f"the host has renamed you to {handle}: connect again"
    login.dismiss(tx, player, ErrorCode.SHUTTING_DOWN, why, by_server=True)
    tx.execute("UPDATE players SET named = 1, former_names = ? WHERE id = ?", former, player.id)
    set_handle(tx, player.id, player.name, handle)


def _claim(tx: Transaction, handle: str) -> None:
    if players.ban_reason(tx, handle) is not None:
        raise Refusal(ErrorCode.CONFLICT, f"the name {handle} is banned")
    try:
        login.free_name(tx, handle)
    except Refusal:
        raise Refusal(ErrorCode.CONFLICT, f"the name {handle} is taken") from None


def set_handle(tx: Transaction, player: int, old: str, new: str) -> None:
    """Changes every copy of a player's handle."""
    tx.execute("UPDATE players SET name = ? WHERE id = ?", new, player)
    for side in SIDES:
        tx.execute(
            f"UPDATE games SET {side} = ? WHERE lower({side}) = ? AND {side}_id = ?",
            *(new, old.lower(), player),
        )
    tournaments.player_renamed(tx, player, new)
