"""The `sttt` command. A subcommand's module is imported only when it is run."""

import io
import os
import re
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import ClientError, Refused, WrongUse
from ..text import printable

_SECTIONS = {
    "Play": {
        "play": "Play a game at the terminal.",
        "watch": "Watch a live game.",
        "demo": "See a small tournament of house bots, with no set-up.",
        "lobby": "List who is online, the open seeks and the live games.",
        "register": "Keep a name for good, and play rated games.",
        "sign-in": "Get back into your account, without its token.",
        "trust": "Accept a server's new certificate.",
    },
    "Look back": {
        "games": "List, show, replay and export finished games.",
        "analyse": "Get the engine's view of each move in a game.",
        "leaderboard": "Show the best people and bots.",
        "player": "Show a player's ratings, history and head-to-head records.",
    },
    "Write a bot": {
        "new": "Write a starter bot.",
        "check": "Check that a bot plays by the rules.",
        "match": "Find out which bot is stronger, with no server.",
        "elo": "Work out Elo and SPRT from counts of game pairs.",
        "bot": "Run a bot on a server.",
        "submit": "Hand a bot in to a hosted tournament.",
    },
    "Host": {
        "serve": "Run a server.",
        "tournament": "Create, run and follow tournaments.",
        "worker": "Build and play handed-in bots, in a sandbox.",
        "admin": "Kick, ban, back up and more.",
        "restore": "Put a server's data back from a backup.",
        "copy-data": "Copy a server's SQLite data into PostgreSQL.",
        "check-server": "Check that a server follows the specification.",
    },
}
_COMMANDS = [name for section in _SECTIONS.values() for name in section]
_OTHER_PACKAGES_COMMANDS = ("serve", "restore", "copy-data", "check-server")
_INTERRUPTED = 130
_MEANT = {
    **{name: f"games {name}" for name in ("list", "show", "replay", "export")},
    **{name: f"tournament {name}" for name in ("create", "start", "standings", "pairings")},
    **{name: f"admin {name}" for name in ("kick", "ban", "backup")},
    "login": "sign-in",
    "review": "analyse",
    "join": "play --tournament NAME",
    "version": "--version",
}


class _LazyGroup(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        if os.environ.get("_STTT_COMPLETE") == "bash_complete":
            _rejoin_colons()
        if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be beyond the terminal's encoding
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: object
        if cmd_name in _OTHER_PACKAGES_COMMANDS:
            from importlib.metadata import entry_points

            command = entry_points(group="sttt.commands")[cmd_name].load()
        elif cmd_name in _COMMANDS:
            name = cmd_name.replace("-", "_")
            command = getattr(import_module(f"{__name__}.{name}"), name)
        elif ctx.resilient_parsing:
            return None
        else:
            from difflib import get_close_matches

            meant = {name: name for name in _COMMANDS} | _MEANT
            close = get_close_matches(cmd_name[:40].lower(), meant, 1)
            hint = f" Did you mean {meant[close[0]]!r}?" if close else ""
            ctx.fail(f"No such command {cmd_name!r}.{hint}")
        assert isinstance(command, click.Command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WrongUse as error:
            raise click.UsageError(printable(str(error))) from None
        except ClientError as error:
            hidden = isinstance(error, Refused) and "who have its link" in str(error)
            advice = ". With the code of its link or room, add --unlock CODE" * hidden
            raise click.ClickException(printable(f"{error}{advice}", keep="\n\t")) from None
        except BrokenPipeError:
            raise  # click ends quietly, as a command before `| head` should
        except OSError as error:
            raise click.ClickException(printable(str(error))) from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)


def _rejoin_colons() -> None:
    """bash hands over `house:e` as three words, one a line."""
    typed = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
    words = re.sub(r"\n:\n?", ":", "\n".join(typed))
    joined = len(typed) - len(words.split("\n"))
    os.environ.update(COMP_WORDS=words, COMP_CWORD=str(int(os.environ["COMP_CWORD"]) - joined))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="supertictactoe", prog_name="sttt")
def main() -> None:
    """Super Tic Tac Toe for people, bots and tournaments.

    \b
    Examples:
      sttt demo
      sttt play --against house:medium
      sttt bot --help
    """
    from ..system import set_up_output

    set_up_output()
