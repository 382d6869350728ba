"""Training your own bot: a PettingZoo environment, and self-play data. It needs the `learn` extra.

The names in `__all__` are public. docs/learning.md is the guide.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import needing

if TYPE_CHECKING:
    from .environment import env, observe
    from .files import network_bot, write_self_play

__all__ = ["env", "network_bot", "observe", "write_self_play"]

if not TYPE_CHECKING:
    # Imported on first use, so that the command can say in one line that the extra is missing.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = ".environment" if name in ("env", "observe") else ".files"
        with needing("learn", f"{__name__}.{name}"):
            return getattr(import_module(module, __name__), name)
