"""`sttt restore`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from .store.sqlite.backups import Backup, Backups


@click.command()
@click.argument("backup", type=click.Path(path_type=Path), required=False)
@click.option(
    "--data", metavar="DIR", envvar="STTT_SERVE_DATA", help="As for `sttt serve`, if you give it."
)
@click.option("--list", "only_list", is_flag=True, help="Only list the server's backups.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def restore(backup: Path | None, data: str | None, only_list: bool, yes: bool) -> None:
    """Put a stopped server's data and keys back as they were at its last backup, or at BACKUP.

    The data that this replaces is kept as a backup too.

    \b
    Examples:
      sttt restore
      sttt restore ~/Downloads/sttt-2027-03-01-190512.344Z-event.db
    """
    from . import data_folder, logs, system
    from .store.base import StoreError
    from .store.folder import locked
    from .store.sqlite import files
    from .store.sqlite.backups import Backups
    from .store.sqlite.store import wall_ms

    system.set_up_output()
    logs.configure("warning")
    try:
        folder = data_folder.find(data)
        backups = Backups(folder, wall_ms)
        if only_list:
            lines = [f"{_when(one)}  {one.path}" for one in backups.all()]
            click.echo("\n".join(lines) or f"There are no backups in {backups.folder}.")
            return
        path, named = _choose(backups, backup)
        with locked(folder, remedy="stop it first"):
            if files.exists(backups.database) and not yes:
                _confirm(f"The data in {folder} will go back to {named}.")
            kept = backups.restore(path)
    except StoreError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Restored {named} into {folder}. Start the server as usual.")
    if kept:
        click.echo(f"The data that it replaced is kept in {kept}.")


def _choose(backups: "Backups", given: Path | None) -> tuple[Path, str]:
    """The file, and what to call it. Restoring twice must not undo the first time."""
    if given:
        for path in given, backups.folder / given:
            if path.exists():
                return path, str(path)
        raise click.ClickException(f"there is no file {given}: see `sttt restore --list`")
    for last in reversed(backups.all()):
        if last.reason != "before-restore":
            return last.path, f"the backup of {_when(last)}"
    raise click.ClickException(
        f"there are no backups in {backups.folder}: name a backup's file, or give --data"
    )


def _when(backup: "Backup") -> str:
    return f"{datetime.fromtimestamp(backup.taken_at / 1000):%Y-%m-%d %H:%M}"


def _confirm(consequence: str) -> None:
    """As the client's commands ask, whose code the server does not import."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise click.ClickException(
            f"{consequence} There is no terminal to ask at: add --yes to go on."
        )
    click.confirm(f"{consequence} Go on?", abort=True, err=True)
