"""Settings from a TOML file and the environment. A typo in either is refused by name."""

import difflib
import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from sttt_protocol.errors import quote
from sttt_protocol.text import decode

ENVIRONMENT_PREFIX = "STTT_SERVE_"
_PATHS = ("data", "tls_cert", "tls_key")


def _unknown(name: str, known: Collection[str], where: str) -> click.UsageError:
    close = difflib.get_close_matches(name, known, n=1)
    hint = f"; did you mean {close[0]}?" if close else ""
    return click.UsageError(f"unknown setting {quote(name, 60)} in {where}{hint}")


def check_environment(options: Collection[str]) -> None:
    known = [ENVIRONMENT_PREFIX + name.upper() for name in options]
    for name in os.environ:
        if name.startswith(ENVIRONMENT_PREFIX) and name not in known:
            raise _unknown(name, known, "the environment")


def read_file(path: Path, options: dict[str, click.Option]) -> dict[str, Any]:
    """Values by option name. `[limits] seeks` is `--limit-seeks`; paths start from the file."""
    try:
        text = decode(path.read_bytes())
        if text is None:
            raise ValueError("it is not text: save it as UTF-8")
        table = tomllib.loads("\n".join(text.splitlines()) + "\n")
    except (OSError, ValueError, RecursionError) as error:
        raise click.UsageError(f"cannot read the settings in {path}: {error}") from None
    entries: list[tuple[str, Any]] = []
    for key, value in table.items():
        if key.lower() == "limits" and isinstance(value, dict):
            entries += [(f"limit_{name}", limit) for name, limit in value.items()]
        else:
            entries.append((key, value))
    values: dict[str, Any] = {}
    for key, value in entries:
        name = key.lower().replace("-", "_")
        if name not in options:
            raise _unknown(name, options, str(path))
        if name in values:
            raise click.UsageError(f"{name} is set twice in {path}")
        values[name] = _as_typed(name, value, options[name], path)
    return values


def _as_typed(name: str, value: Any, option: click.Option, path: Path) -> str | list[str]:
    """The value as it would be typed after its flag, so that one check serves both."""
    items = value if isinstance(value, list) and option.multiple else [value]
    if not all(isinstance(item, str | int) for item in items):
        raise click.UsageError(f"{name} in {path} must be a string, a whole number or a boolean")
    if any(isinstance(item, str) and not item.strip() for item in items):
        raise click.UsageError(f"{name} in {path} is empty: give it a value, or leave it out")
    if name in _PATHS:
        return str(path.absolute().parent / Path(str(value)).expanduser())
    return [str(item) for item in items] if option.multiple else str(value)
