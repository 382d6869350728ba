"""Builds that a core keeps, so that a version is fetched and compiled once, not for each game."""

import hashlib
import shutil
import tempfile
from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple

from sttt_protocol import messages as m

from .builds import Builder, Built
from .lease import Lease

_MOST_BYTES = 1 << 30
_MOST_BUILDS = 500


class _Kept(NamedTuple):
    built: Built
    folder: Path
    size: int


class BuildCache:
    def __init__(self, builder: Builder, folder: Path) -> None:
        self.builder = builder
        self._folder = folder
        self._kept: OrderedDict[tuple[str, str, str | None, bool], _Kept] = OrderedDict()
        # What each file speaks, where its team did not say: a draft is tried again and again.
        self._guessed: dict[tuple[str, str], str] = {}

    async def get(self, lease: Lease, bot: m.HandedIn, allow_engine: bool = False) -> Built:
        """Raises what `Builder.build` does."""
        file = bot.sha256, bot.file_name
        key = *file, bot.speaks or self._guessed.get(file), allow_engine
        if key not in self._kept or not self._kept[key].folder.exists():  # /tmp may be swept
            kept = await self._build(lease, bot, allow_engine)
            self._kept[key := (*file, kept.built.speaks, allow_engine)] = kept
            if not bot.speaks:
                self._guessed[file] = kept.built.speaks
        self._kept.move_to_end(key)
        while len(self._kept) > 2 and self._is_full():
            old_key, old = self._kept.popitem(last=False)
            self._guessed.pop(old_key[:2], None)
            shutil.rmtree(old.folder, ignore_errors=True)
        return self._kept[key].built

    def _is_full(self) -> bool:
        size = sum(kept.size for kept in self._kept.values())
        return size > _MOST_BYTES or len(self._kept) > _MOST_BUILDS

    async def _build(self, lease: Lease, bot: m.HandedIn, allow_engine: bool) -> _Kept:
        data = await lease.fetch(bot)
        if hashlib.sha256(data).hexdigest() != bot.sha256:
            raise OSError(f"{bot.file_name} came from the server damaged")
        self._folder.mkdir(0o700, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        try:
            built = await self.builder.build(bot.file_name, data, bot.speaks, folder, allow_engine)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return _Kept(built, folder, sum(path.stat().st_size for path in folder.rglob("*")))
