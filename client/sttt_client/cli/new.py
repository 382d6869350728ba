"""`sttt new`."""

from pathlib import Path

import click

from sttt_protocol.guide import STARTERS

from ..local.starter import write_starter
from ..system import shell_word
from ..text import printable


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice([*STARTERS, "c++"], case_sensitive=False),
    default="python",
    show_default=True,
    help="Python uses the SDK. The others need only their own compiler or runtime.",
)
def new(folder: Path, language: str) -> None:
    """Write a starter bot into DIR. No file is ever overwritten.

    \b
    Examples:
      sttt new my-bot
      sttt new my-bot --language rust
    """
    starter = STARTERS[language.replace("++", "pp")]
    names = ", ".join(write_starter(starter, folder))
    click.echo(f"Wrote {names}. Next:\n")
    click.echo(f"  cd {printable(shell_word(str(folder)))}")
    if starter.build:
        click.echo(f"  {starter.build}")
    click.echo(f"  sttt check {starter.bot}\n  sttt match {starter.bot} house:easy")
