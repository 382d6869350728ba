"""Flags that several benchmarks have."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
COUNT = click.IntRange(1)
SECONDS = click.FloatRange(0, 3600)
SETTINGS = {"show_default": True}


def timing(*, runs: int, warm_up: float, seconds: float) -> Callable[[F], F]:
    options = (
        click.option("--pin/--no-pin", default=True, help="Give the load generator its own core."),
        click.option("--seconds", type=SECONDS, default=seconds, help="Least time to measure."),
        click.option("--warm-up", type=SECONDS, default=warm_up, help="Seconds before that."),
        click.option("--runs", type=COUNT, default=runs, help="Runs of each kind, taken in turn."),
    )

    def decorate(command: F) -> F:
        for option in options:
            command = option(command)
        return command

    return decorate


def choice(name: str, choices: tuple[str, ...]) -> Callable[[F], F]:
    """A repeatable flag that picks from `choices`, which are all taken by default."""
    return click.option(
        f"--{name}",
        f"{name}s",
        type=click.Choice(choices),
        multiple=True,
        default=choices,
        show_default="all",
        help="Only this one. Repeatable.",
    )
