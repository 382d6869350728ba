"""How long a hosted tournament's games will take, and how exact its scores will be."""

from ...domain.ranges import widest_margin
from ...store.base import Database
from .. import tournaments
from ..records import games
from ..tournaments import GAMES_FOR_A_TEAM, Tournament

_MOVES_A_SIDE = 28
_RECENT_REPORTS = 200
_A_CLASS = 30  # teams, for an event that has none yet


def ends_at(db: Database, tournament: Tournament, left: int | None, cores: int) -> int | None:
    if left is None or not cores or tournament.status != "running":
        return None
    game_ms = _recent_game_ms(db, tournament) or _longest_game_ms(tournament)
    at_once = min(cores, max(1, tournament.entered // 2) * tournament.games_per_pairing)
    rounds_left = max(0, (tournament.planned_rounds or 0) - tournament.round)
    return db.now + -(-left // at_once) * game_ms + rounds_left * tournament.round_break_ms


def in_words(db: Database, tournament: Tournament, cores: int) -> str | None:
    """Before the start of an event with rounds."""
    if tournament.status != "open" or tournament.traits.continuous:
        return None
    if size := tournaments.size_of(db, tournament):
        each, total = size
        sentences = [f"There will be {total:,} games."]
    elif tournament.default_games and tournament.format == "round-robin":
        each, total = GAMES_FOR_A_TEAM, GAMES_FOR_A_TEAM * _A_CLASS // 2
        sentences = [f"With {_A_CLASS} teams it would have about {total:,} games."]
    else:
        return None
    if not tournament.traits.bracket:
        margin = f"{100 * widest_margin(each):.0f} percentage points"
        sentences.append(f"About {each} count for each team, which gives its score to ±{margin}.")

    def span(game_ms: int) -> str:
        minutes = total * game_ms / max(1, cores) / 60_000
        return f"{minutes / 60:.1f} hours" if minutes > 90 else f"{max(1, round(minutes))} min"

    workers = f"{cores} worker cores" if cores > 1 else "one worker core"
    longest = f"up to {span(_longest_game_ms(tournament))} if the bots use all their time"
    earlier = [one for one in tournaments.earlier(db, tournament) if one.clock == tournament.clock]
    if earlier and (usual_ms := _recent_game_ms(db, earlier[0])):
        longest = f"about {span(usual_ms)} at the pace of {earlier[0].name}, and {longest}"
    return " ".join([*sentences, f"On {workers} it takes {longest}."])


def _recent_game_ms(db: Database, tournament: Tournament) -> int | None:
    recent = db.rows(
        "SELECT took_ms FROM bot_reports WHERE tournament = ? ORDER BY game DESC LIMIT ?",
        *(tournament.id, _RECENT_REPORTS),
    )
    return max(1, sum(ms for (ms,) in recent) // len(recent)) if recent else None


def _longest_game_ms(tournament: Tournament) -> int:
    clock = games.read_clock(tournament.clock)
    return 2 * (clock.opening_ms + _MOVES_A_SIDE * (clock.move_ms or clock.increment_ms or 0))
