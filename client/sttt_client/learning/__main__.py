"""`python -m sttt_client.learning`: self-play and training from a shell."""

from pathlib import Path
from typing import Any

import click

from sttt_protocol.rules import RULE_SETS

from ..errors import ClientError, needing
from ..system import cores

try:
    with needing("learn", "self-play"):
        from ..engine.network import load_network, save_network
        from .files import write_self_play
        from .selfplay import MOST_NODES
        from .training import Schedule, train
except ClientError as error:
    raise SystemExit(f"Error: {error}") from None

_FILE = click.Path(dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_NODES = click.IntRange(1, MOST_NODES)
_seed_option = click.option("--seed", type=click.IntRange(min=0), default=0)


@click.group(context_settings={"show_default": True})
def main() -> None:
    """Make training data, or train house:master's network."""


@main.command("play")
@click.argument("path", type=_FILE)
@click.option("--games", type=_COUNT, default=1000)
@click.option("--rules", type=click.Choice(RULE_SETS), default="standard")
@click.option("--nodes", type=_NODES, default=200, help="Searched for each move.")
@click.option("--weights", type=_FILE, help="Play with these, in place of house:master's.")
@_seed_option
def play_command(path: Path, **settings: Any) -> None:
    """Write positions from self-play, with move and value targets, to the NumPy file PATH."""
    click.echo(f"Wrote {write_self_play(path, **settings):,} positions to {path}")


@main.command("train")
@click.argument("path", type=_FILE)
@click.option("--generations", type=_COUNT, default=Schedule.generations)
@click.option("--games", type=_COUNT, default=Schedule.games, help="A generation, a rule set.")
@click.option("--nodes", type=_NODES, default=Schedule.nodes, help="Searched for each move.")
@click.option("--rate", type=click.FloatRange(0, 0.1), default=Schedule.rate, help="Of learning.")
@click.option("--start", type=_FILE, help="Go on from these weights, in place of random ones.")
@_seed_option
def train_command(path: Path, start: Path | None, seed: int, **schedule: Any) -> None:
    """Train the network by self-play on every core. PATH gets each generation's weights."""
    network = load_network(start) if start else None
    generations = train(Schedule(**schedule), cores(), seed, network)
    for number, generation in enumerate(generations, 1):
        save_network(generation.network, path)
        click.echo(
            f"generation {number}: {generation.examples:,} positions, error {generation.error:.3f}"
        )


if __name__ == "__main__":
    try:
        main()
    except ClientError as error:
        raise SystemExit(f"Error: {error}") from None
