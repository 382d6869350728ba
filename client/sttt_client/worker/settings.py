"""The sandbox's bounds and languages: the built-in ones, and a host's file over them."""

import os
import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sttt_protocol.messages import SandboxLimits

from ..files import BadFile, home, read_toml

_BUILT_IN = Path(__file__).with_name("languages.toml")
_Extension = Annotated[str, Meta(pattern=r"^\.[^./]+$")]
_LanguageName = Annotated[str, Meta(pattern="^[a-z0-9_+#-]{1,32}$")]


class Limits(SandboxLimits, frozen=True, forbid_unknown_fields=True):
    """A misspelt name in the host's file is an error."""


class ProjectKind(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to build a project that has this `file`, in the file's folder."""

    file: str
    build: str
    tools: list[str] = []


class Language(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`build` and `run` are shell commands, run in the bot's folder."""

    extensions: Annotated[list[_Extension], Meta(min_length=1)]
    run: str
    build: str = ""
    entry: list[str] = []
    main_text: str = ""
    one_main: bool = False
    tools: list[str] = []
    locate: str = ""
    folders: list[str] = []
    projects: list[ProjectKind] = []

    @property
    def project_tools(self) -> list[str]:
        """Those that it can do without."""
        return list(dict.fromkeys(tool for kind in self.projects for tool in kind.tools))

    def __post_init__(self) -> None:
        try:
            re.compile(self.main_text)
        except re.error as error:
            raise ValueError(f"`main_text` is not a regular expression: {error}") from None


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    allow_engine: bool = False  # for `--sandbox`; on a worker, the tournament decides
    limits: Limits = Limits()
    languages: Annotated[dict[_LanguageName, Language], Meta(max_length=64)] = {}


def load_settings(path: Path | None = None) -> Settings:
    """From `path`, else STTT_SANDBOX, else sandbox.toml beside the saved tokens if it is there."""
    usual = home() / "sandbox.toml"
    named = path or os.environ.get("STTT_SANDBOX") or (usual if usual.exists() else None)
    built_in, own = _read(_BUILT_IN), _read(Path(named)) if named else Settings()
    # The host's come first, so that they win where two languages share an extension.
    languages = own.languages | built_in.languages | own.languages
    return msgspec.structs.replace(own, languages=languages)


def _read(path: Path) -> Settings:
    try:
        return msgspec.convert(read_toml(path), Settings)
    except msgspec.ValidationError as error:
        raise BadFile(f"{path}: {str(error).replace('`$.', '`')}") from None
