"""Versions and the workers, as the commands print them."""

import time

import click

from sttt_protocol import messages as m

from ..tables import local_time, print_table
from ..text import note, printable


def size(count: int) -> str:
    return f"{count / 2**20:.1f} MB" if count >= 2**20 else f"{-(-count // 1024)} kB"


def plays(found: m.Versions, version: m.Version) -> bool:
    return version.number == found.current and found.status == "active"


def what_plays(found: m.Versions) -> str:
    if found.status == "left":
        return "You have withdrawn, so no version plays."
    if found.status in ("withdrawn", "disqualified"):
        return f"The host has {found.status} you, so no version plays."
    now = f"Version {found.current} plays." if found.current else "No version plays yet."
    late = f" Version {found.next} is kept for a later stage or a replay." if found.next else ""
    return now + late


def tell_news(found: m.Versions) -> None:
    """On stderr, so that it is seen whatever the command was asked for."""
    if found.notice:
        note(printable(f"Notice from the host: {found.notice}", keep="\n"))
    if found.extended and not found.frozen:
        note(f"{found.label(found.team)} has an extension until {local_time(found.closes_at)}.")


def print_versions(found: m.Versions) -> None:
    rows = [
        (
            one.number,
            local_time(one.made_at),
            one.sha256[:12],
            "plays" if plays(found, one) else one.state,
            one.language,
            one.speaks,
            size(one.size),
            one.file_name + ("" if one.kept else " (no longer kept)"),
            one.by,
        )
        for one in found.versions
    ]
    by = "By" * any(one.by for one in found.versions)
    headings = ">Version", "Handed in", "SHA-256", "State", "Language", "Speaks", ">Size", "File"
    print_table(
        f"Versions of {found.label(found.team)}" + " (frozen)" * found.frozen, (*headings, by), rows
    )


def print_workers(found: m.Workers) -> None:
    rows = [(w.name, " ".join(w.languages), w.games, w.doing or "idle") for w in found.workers]
    empty = "none, so nothing is built or played. Start one with `sttt worker`"
    print_table("Workers", ("Name", "Languages", ">Games", "Doing"), rows, empty)
    for worker in found.workers:
        if worker.problem:
            click.echo(printable(f"  {worker.name}: {worker.problem}"))
    click.echo()
    queues = [
        (q.tournament, q.builds, q.games_playing, q.games_waiting, q.games_left, _end(q.ends_at))
        for q in found.queues
    ]
    headings = ("Tournament", ">Builds", ">Playing", ">Waiting", ">Games left", "Ends")
    print_table("Queue", headings, queues, "no hosted tournament is open")
    for queue in found.queues:
        if queue.lacking and found.workers:
            lacking = ", ".join(queue.lacking)
            click.echo(printable(f"  {queue.tournament} waits for a worker that has {lacking}."))
    if found.tokens:
        click.echo(f"\nWorker tokens: {', '.join(found.tokens)}")


def _end(ends_at: int | None) -> str:
    if ends_at is None:
        return ""
    minutes = max(0, round((ends_at / 1000 - time.time()) / 60))
    soon = f" (in {minutes} min)" if minutes else " (within a minute)"
    return f"about {local_time(ends_at)}{soon * (minutes < 180)}"
