"""Results as Markdown on stdout, and progress on stderr."""

import statistics
from collections.abc import Iterable, Sequence

import click

from . import machine


def number(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    size = abs(value)
    return f"{value:,.{0 if size >= 99.95 else 1 if size >= 9.995 else 2}f}"


def spread(values: Iterable[float]) -> str:
    """The median, then the least and the most."""
    ordered = sorted(values)
    middle = number(statistics.median(ordered))
    return f"{middle} ({number(ordered[0])} to {number(ordered[-1])})" if ordered[1:] else middle


def progress(text: str) -> None:
    click.echo(text, err=True)


class Report:
    def __init__(self, title: str) -> None:
        machine.allow_many_sockets()
        self._targets: list[tuple[str, ...]] = []
        click.echo(f"## {title}\n\n{machine.describe()}.\n")

    def table(self, caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = [header, ["---"] * len(header), *rows]
        click.echo(f"{caption}\n")
        click.echo("".join(f"| {' | '.join(line)} |\n" for line in lines))

    def target(self, what: str, value: float, most: float) -> None:
        ratio = f"{value / most:.2f}" if most else ""
        verdict = "met" if value <= most else "**missed**"
        self._targets.append((what, number(value), f"{round(most, 2):,g}", ratio, verdict))

    def finish(self) -> None:
        if self._targets:
            self.table("Targets:", ("What", "Measured", "At most", "Ratio", ""), self._targets)
