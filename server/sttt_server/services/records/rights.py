"""What the `admin_token` of a `hello` stands for: the host, a helper, or a device of either."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Refusal

from ...store.base import Database, Transaction
from . import players

DEVICE_KEY_PREFIX = "k"
NOT_IN_THE_CLEAR = (
    "the admin token, a helper's and a worker's are taken only over TLS or on the server's own "
    "machine, and a proxy that adds TLS must be a --trusted-proxy. If such a token has just "
    "crossed a network in the clear, replace it"
)


class Helper(NamedTuple):
    name: str
    event: int  # the tournament's id, since its name may pass to another
    tournament: str


class Rights(NamedTuple):
    secret_hash: bytes
    helper: Helper | None  # None for the host
    paired: bool = False

    @property
    def holder(self) -> str:
        """For the record."""
        return f"helper {self.helper.name}" if self.helper else "host"


def of_token(db: Database, token_hash: bytes) -> Rights | None:
    """None unless it is the admin token or a helper's."""
    if db.row("SELECT 1 FROM admin_tokens WHERE token_hash = ?", token_hash):
        return Rights(token_hash, None)
    row = db.row(
        "SELECT helpers.name, tournaments.id, tournaments.name FROM helpers "
        "JOIN tournaments ON tournaments.id = tournament WHERE token_hash = ?",
        token_hash,
    )
    return Rights(token_hash, Helper(*row)) if row else None


def _of_device(db: Database, key_hash: bytes) -> tuple[Rights, str]:
    """With the address at which the device was paired."""
    row = db.row(
        "SELECT issuer_hash, address FROM devices "
        "WHERE secret_hash = ? AND address IS NOT NULL AND expires_at > ?",
        *(key_hash, db.now),
    )
    if row and (issuer := of_token(db, row[0])):
        return Rights(key_hash, issuer.helper, paired=True), row[1]
    raise Refusal(
        ErrorCode.BAD_TOKEN, "this device's key has expired or was removed: pair it again"
    )


def sign_in(db: Database, secret: str, address: str, in_the_clear: bool) -> Rights:
    secret_hash = players.hash_token(secret)
    if not in_the_clear and (rights := of_token(db, secret_hash)):
        return rights
    if not secret.startswith(DEVICE_KEY_PREFIX):
        wrong = NOT_IN_THE_CLEAR if in_the_clear else "that is not this server's admin token"
        raise Refusal(ErrorCode.BAD_TOKEN, wrong)
    rights, paired_at = _of_device(db, secret_hash)
    if address != paired_at:
        raise Refusal(ErrorCode.BAD_TOKEN, "this device's address has changed: pair it again")
    return rights


def current(db: Database, rights: Rights) -> Rights:
    """The rights of a connection that signed in earlier. Refuses those that have since ended."""
    if rights.paired:
        return _of_device(db, rights.secret_hash)[0]
    if not rights.helper:
        return rights
    if found := of_token(db, rights.secret_hash):
        return found
    raise Refusal(ErrorCode.BAD_TOKEN, "the host has withdrawn this helper's token")


def check_may_let_in(tx: Transaction, player: players.Player) -> None:
    """For a host's request that gives somebody a way into an account. A team's account reads its
    sources, so a paired device must not get one."""
    if tx.paired and tx.row(
        "SELECT 1 FROM entrants JOIN tournaments ON tournaments.id = tournament "
        "WHERE player = ? AND hosted = 1 UNION ALL SELECT 1 FROM versions WHERE player = ? "
        "UNION ALL SELECT 1 FROM drafts WHERE player = ? LIMIT 1",
        *[player.id] * 3,
    ):
        raise opens_sources()


def opens_sources() -> Refusal:
    problem = "that account can read a team's sources: use the console on the server's machine"
    return Refusal(ErrorCode.FORBIDDEN, problem)


def check_fit_for_the_clear(db: Database, token: str) -> None:
    """Refuses a token that has more rights than a player's."""
    token_hash = players.hash_token(token)
    is_workers = db.row("SELECT 1 FROM worker_tokens WHERE token_hash = ?", token_hash)
    if is_workers or of_token(db, token_hash):
        raise Refusal(ErrorCode.BAD_TOKEN, NOT_IN_THE_CLEAR)
