"""Which folder holds the server's data. A command must find the same one from any folder, since a
server that starts empty in the middle of an event looks like a loss of everything.

So the default is a folder of the user's own, and `places.json` beside it remembers where each
relative path has led.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from .store.base import StoreError
from .store.sqlite import FILE_NAME, files

RELEASE_2_FOLDER = Path("sttt-data")
_DEFAULT = ""  # its key in places.json


def find(given: str | None) -> Path:
    """`given` is the value of --data."""
    if given is None:
        return _default()
    path = Path(given).expanduser()
    if not path.is_absolute():
        before = _places().get(str(path))
        if before and not path.exists() and Path(before).exists():
            raise StoreError(
                f"there is no {path} in this folder, and last time --data {given} meant {before}. "
                f'To go on with that, give --data "{before}". '
                f'For a new, empty server, give --data "{path.resolve()}"'
            )
        with suppress(StoreError):  # a service may have no home
            _remember(str(path), path.resolve())
    return path.resolve()


def _default() -> Path:
    """Release 2's folder is adopted where it is, and then found from anywhere."""
    adopted = _places().get(_DEFAULT)
    usual, old = Path(adopted or _home() / "server"), RELEASE_2_FOLDER.resolve()
    if old != usual and (old / "admin.token").exists():
        if files.has_history(usual / FILE_NAME):
            raise StoreError(
                f"there are two servers' data here: choose one, with "
                f'--data "{usual}" or --data "{old}"'
            )
        _remember(_DEFAULT, old)
        return old
    if adopted and not usual.exists():
        raise StoreError(
            f"the server's data was in {usual}, which is gone. Give its new place with --data, "
            "or make that folder again for a new, empty server"
        )
    return usual


def _home() -> Path:
    home = os.environ.get("STTT_HOME") or platformdirs.user_data_dir("sttt")
    return Path(home).expanduser().resolve()


def _places() -> dict[str, str]:
    path = _home() / "places.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except OSError:
        return {}
    except msgspec.DecodeError:
        raise StoreError(f"{path} is damaged: delete it, or give --data a full path") from None


def _remember(key: str, folder: Path) -> None:
    path = _home() / "places.json"
    with files.explained(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(path) as partial:
            partial.write_bytes(msgspec.json.encode(_places() | {key: str(folder)}))
