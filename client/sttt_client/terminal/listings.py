"""The tables of who is on a server: its players, lobby and leaderboard, and the host's lists."""

import click

from sttt_protocol import messages as m

from ..tables import (
    RATING_HEADINGS,
    clock_cell,
    explain_ratings,
    kind_of_player,
    local_time,
    print_table,
    rating_cells,
)
from ..text import printable


def print_leaderboard(found: m.Leaderboard) -> None:
    for title, ratings in (("People", found.people), ("Bots", found.bots)):
        if title == "Bots":
            click.echo()
        print_table(
            f"{title}, {found.rules} rules",
            (">Rank", "Name", *RATING_HEADINGS),
            ((rank, found.label(r.name), *rating_cells(r)) for rank, r in enumerate(ratings, 1)),
            empty="nobody has played a rated game yet",
        )
    explain_ratings(found.people + found.bots)


def print_player(found: m.Player, limit: int) -> None:
    facts = [kind_of_player(found.human, found.registered), "online" if found.online else "offline"]
    if found.live_games:
        facts.append(f"playing game {', '.join(found.live_games)}")
    click.echo(printable(f"{found.label(found.name)}: {', '.join(facts)}") + "\n")
    print_table(
        "Ratings",
        ("Rules", *RATING_HEADINGS),
        ((rating.rules, *rating_cells(rating)) for rating in found.ratings),
    )
    click.echo()
    print_table(
        "Latest rated games",
        (">Game", "Ended", "Rules", ">Rating", ">+/-"),
        (
            (p.game, local_time(p.ended_at), p.rules, round(p.rating), round(2 * p.deviation))
            for p in found.history[::-1][:limit]
        ),
    )
    click.echo()
    print_table(
        "Head to head (all games against accounts, rated or not)",
        ("Opponent", ">Won", ">Drawn", ">Lost"),
        ((found.label(h.opponent), h.wins, h.draws, h.losses) for h in found.head_to_head[:limit]),
    )
    explain_ratings(found.ratings)


def print_lobby(found: m.Lobby) -> None:
    label = found.label
    print_table(
        _title("Online", len(found.online), found.online_count),
        ("Name", "Kind", ">Games"),
        ((label(p.name), kind_of_player(p.human, p.registered), p.playing) for p in found.online),
        empty="nobody",
    )
    click.echo()
    print_table(
        "Open seeks",
        ("Name", "Kind", "Rules", "Clock", "Terms"),
        (
            (
                label(s.name),
                kind_of_player(s.human),
                s.rules or "any",
                clock_cell(s.clock),
                _terms(s),
            )
            for s in found.seeks
        ),
    )
    click.echo()
    print_table(
        _title("Live games", len(found.games), found.game_count),
        (">Game", "X", "O", "Rules", "Clock", "Kind"),
        (
            (
                g.game,
                label(g.x),
                label(g.o),
                g.rules,
                clock_cell(g.clock),
                g.tournament or _rated(g.rated),
            )
            for g in found.games
        ),
    )


def _title(what: str, shown: int, total: int) -> str:
    return f"{what} ({shown} of {total})" if shown < total else what


def _rated(rated: bool) -> str:
    return "rated" if rated else "casual"


def _terms(seek: m.OpenSeek) -> str:
    terms = [_rated(seek.rated)]
    if seek.side:
        terms.append(f"as {seek.side}")
    if seek.opponent:
        terms.append(f"against a {kind_of_player(seek.opponent == 'human')}")
    return ", ".join(terms)


def print_visitors(found: m.Connections) -> None:
    rows = (
        (
            found.label(v.name),
            kind_of_player(v.human, v.registered),
            v.address,
            local_time(v.connected_at),
            v.playing,
        )
        for v in found.connections
    )
    print_table("Online", ("Name", "Kind", "Address", "Since", ">Games"), rows, empty="nobody")


def print_addresses(shared: m.SharedAddresses) -> None:
    rows = ((one.address, ", ".join(map(shared.label, one.names))) for one in shared.addresses)
    print_table("Shared addresses", ("Address", "Accounts"), rows)


def print_audit(audit: m.Audit) -> None:
    rows = ((local_time(e.done_at), e.action, e.subject, e.note) for e in audit.entries)
    print_table("The host's actions", ("When", "Action", "Subject", "Note"), rows)
