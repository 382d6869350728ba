"""`sttt new`."""

import os
import shlex
from importlib.resources import files
from pathlib import Path

import click

from ..errors import ClientError
from ..text import printable

_BOT_ARGUMENTS = {"python": "bot.py", "javascript": '"tcp:node bot.js"'}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--language",
    type=click.Choice(list(_BOT_ARGUMENTS), case_sensitive=False),
    default="python",
    show_default=True,
    help="Python uses the SDK. JavaScript speaks the wire itself, and needs only Node.js.",
)
def new(folder: Path, language: str) -> None:
    """Write a starter bot into DIR. No file is ever overwritten.

    \b
    Examples:
      sttt new my-bot
      sttt new my-bot --language javascript
    """
    starter = files("sttt_client") / "starters" / language
    contents = {folder / f.name: f.read_bytes() for f in starter.iterdir() if f.is_file()}
    if taken := sorted(path.name for path in contents if os.path.lexists(path)):
        raise ClientError(
            f"{folder} already has {', '.join(taken)}, so nothing was written: name another folder"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                file.write(content)
    except OSError as error:
        raise ClientError(f"cannot write to {folder}: {error.strerror}") from None

    names = ", ".join(sorted(path.name for path in contents))
    bot = _BOT_ARGUMENTS[language]
    click.echo(f"Wrote {names}. Next:\n")
    click.echo(f"  cd {printable(shlex.quote(str(folder)))}")
    click.echo(f"  sttt check {bot}\n  sttt match {bot} house:easy")
