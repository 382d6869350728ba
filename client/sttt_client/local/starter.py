"""Writes out one of the starter bots."""

import os
from pathlib import Path

from sttt_protocol.guide import Starter

from ..errors import ClientError
from ..files import explained


def write_starter(starter: Starter, folder: Path) -> list[str]:
    """Gives the names of its files. If the folder has one of them already, nothing is written."""
    contents = {folder / starter.file: starter.source(), folder / "README.md": _readme(starter)}
    if taken := sorted(path.name for path in contents if os.path.lexists(path)):
        raise ClientError(
            f"{folder} already has {', '.join(taken)}, so nothing was written: name another folder"
        )
    with explained(f"write to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                file.write(content.encode())
    return sorted(path.name for path in contents)


def _readme(starter: Starter) -> str:
    commands = {
        starter.build: "build it",
        f"sttt check {starter.bot}": "does it play by the rules?",
        f"sttt play --against {starter.bot}": "play it yourself",
        f"sttt match {starter.bot} house:easy": "how strong is it?",
        f"sttt bot {starter.bot} --name my-bot": "play on a server (add --server HOST:PORT)",
        f"sttt submit {starter.file} --tournament NAME": "hand it in to a contest",
    }
    width = max(map(len, commands)) + 3
    lines = "".join(f"{command:{width}}{use}\n" for command, use in commands.items() if command)
    return (
        f"# A Super Tic Tac Toe bot\n\nThe bot is `{starter.file}`. Run these in this folder:\n\n"
        f"```\n{lines}```\n\n"
        "A bot can also connect to a server by itself, without `sttt`. The project's source has "
        f"one\nin `examples/{starter.wire_example}/`, and `spec/README.md` explains the protocol."
        f"\n\n{starter.guide()}"
    )
