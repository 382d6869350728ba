"""A bot's games as `sttt submit` prints them: a list, or one with the bot's output at each move."""

import textwrap

import click

from sttt_protocol import GameRecord, Position, format_move
from sttt_protocol import messages as m
from sttt_protocol.rules import SIDES

from ..tables import print_table
from ..text import printable

_FAULTS = {
    "timeout": "lost on time",
    "illegal_move": "illegal move",
    "crash": "crashed",
    "limit": "broke a limit",
    "resign": "resigned",
}


def _result(report: m.BotReport) -> str:
    if report.fault:
        return _FAULTS.get(report.fault, report.fault)
    return {report.side: "won", "draw": "drew", "void": "void"}.get(report.result, "lost")


def print_list(found: m.BotReports, title: str = "Games") -> None:
    rows = [
        (
            *(one.game, one.version or "", one.side, found.label(one.opponent), _result(one)),
            *(one.moves, one.charged_ms, one.slowest_ms, one.cpu_ms, f"{one.memory_kb / 1024:.1f}"),
        )
        for one in found.reports
    ]
    headings = (">Game", ">Version", "Side", "Opponent", "Result", ">Moves")
    figures = (">Time ms", ">Slowest ms", ">CPU ms", ">Memory MB")
    print_table(title, (*headings, *figures), rows)


def print_one(found: m.BotReports) -> None:
    """The result comes last, where a long output leaves it on the screen."""
    [report] = found.reports
    record = report.record or GameRecord()
    if report.stderr is None:
        click.echo("What it wrote in this game is no longer kept.\n")
    elif report.output:
        _print_part("What it wrote", "\n".join(_by_move(report, record)))
    elif report.stderr:
        _print_part("The end of its stderr", report.stderr)
    _print_part("The last position", str(Position.from_moves(record.moves, record.rules)))
    if report.forfeit:
        _print_part("Why it lost", report.forfeit)
    print_list(found, "Result")


def _by_move(report: m.BotReport, record: GameRecord) -> list[str]:
    own_plies = [p for p in range(record.opening_plies or 0, 82) if SIDES[p % 2] == report.side]
    lines = []
    for ply, text in zip(own_plies, report.output or [], strict=False):
        made = ply < len(record.moves)
        move = f"{format_move(record.moves[ply])}, {record.spent_ms[ply]} ms" if made else "none"
        lines += [f"Move {ply + 1}: {move}", textwrap.indent(text, "    ")] if text else []
    return lines


def _print_part(title: str, text: str) -> None:
    click.secho(f"{title}:", bold=True)
    click.echo(printable(f"{text.rstrip()}\n", keep="\n\t"))
