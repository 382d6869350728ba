"""Running a project's build in the sandbox: by its own tool if that works, or else plainly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..errors import ClientError
from ..submissions.archives import MB
from .diagnosis import diagnose
from .projects import Project
from .sandbox.command import BOT_FOLDER, SOURCE_FOLDER, Room
from .sandbox.running import run_to_end
from .settings import Limits
from .tools import Tools
from .warm_up import warm_up_command

# The build's folder is in memory and goes with the sandbox, so its files come out on stdout.
_BUILD = (
    "cp -R --preserve=timestamps {source}/. . && "
    '(cd "$PROJECT" || exit\n{command}\n) >&2 && tar --create --hard-dereference .'
)
_SCRIPTS = Path(__file__).with_name("recipes")


class BuildFailed(ClientError):
    """The team's fault. The first line has the cause and the remedy."""

    def __init__(self, words: str, tools: str | None = None) -> None:
        super().__init__(words)
        self.tools = tools


class Recipe(NamedTuple):
    """One way to build a project. `file` is the project file that it goes by, if any."""

    command: str
    file: PurePosixPath | None = None
    tools: tuple[str, ...] = ()

    @property
    def folder(self) -> PurePosixPath:
        return self.file.parent if self.file else PurePosixPath()

    def environment(self, main: PurePosixPath) -> dict[str, str]:
        return {"PROJECT": f"./{self.folder}", "MAIN": f"./{main.relative_to(self.folder)}"}


class Compiled(NamedTuple):
    """`packed` is a tar of the files that the build left, or None if there was nothing to do."""

    recipe: Recipe
    packed: bytes | None
    notes: list[str]


class _Failure(NamedTuple):
    recipe: Recipe
    cause: str | None
    output: str


@dataclass(frozen=True)
class Compiler:
    """`room` is the one that the bot will play in."""

    project: Project
    tools: Tools
    room: Room
    limits: Limits

    async def compile(self) -> Compiled:
        """Raises BuildFailed, or OSError for our fault."""
        notes: list[str] = []
        failures: list[_Failure] = []
        for recipe in self._recipes():
            if lacking := [tool for tool in recipe.tools if tool not in self.tools.programs]:
                notes.append(f"{recipe.file} was not used, as {lacking[0]} is not installed.")
                continue
            result = await self._run(recipe) if recipe.command else None
            if not isinstance(result, _Failure):
                notes += map(_why_not_used, failures)
                return Compiled(recipe, result, notes)
            failures.append(result)
        # A project's tool may fail for reasons of its own, and so hide the mistake in the code.
        raise self._failed(next((each for each in failures if each.cause), failures[0]), notes)

    def describe(self, recipe: Recipe) -> str:
        by_file = f" from {recipe.file}" if recipe.file else ""
        return f"{self.project.main}{by_file} with {self.tools.versions(recipe.tools)}"

    def _recipes(self) -> Iterator[Recipe]:
        project, language = self.project, self.tools.language
        for kind in () if project.listed else language.projects:
            found = [
                folder / path.name
                for folder in reversed(project.main.parents)
                for path in sorted((self.room.files / folder).iterdir())
                if path.name.lower() == kind.file.lower()
            ]
            # The outermost may have the settings for all, or may only make the report.
            for file in dict.fromkeys(found[:1] + found[-1:]):
                yield Recipe(kind.build, file, tuple(kind.tools))
        if project.uses_numba and not language.build:
            seconds = max(1, self.limits.build_seconds * 3 // 4)
            yield Recipe(warm_up_command(language.run, project.speaks, seconds))
        else:
            yield Recipe(language.build)

    async def _run(self, recipe: Recipe) -> bytes | _Failure:
        """A build that breaks a bound gets no second try."""
        limits, folder = self.limits, recipe.folder
        env = {"MEMORY_MB": str(limits.build_memory_mb), "RECIPES": str(_SCRIPTS)}
        room = replace(
            self.room,
            memory_mb=limits.build_memory_mb,
            disk_mb=limits.build_disk_mb,
            processes=max(limits.processes, 64),
            env={**self.room.env, **env, **recipe.environment(self.project.main)},
            for_build=True,
        )
        sources = [path for path in self.project.sources if path.is_relative_to(folder)]
        words = ["sh", "-c", _BUILD.format(source=SOURCE_FOLDER, command=recipe.command), "build"]
        words += [f"./{path.relative_to(folder)}" for path in sources]
        box, packed = await run_to_end(room, words, limits.build_seconds, limits.build_disk_mb * MB)
        output = box.first_output.decode(errors="replace").strip()
        if box.broke_down:
            raise OSError(f"the sandbox failed: {output}")
        output = re.sub(rf"(?<!\S)({BOT_FOLDER}|\.)/", "", output)  # paths as the team has them
        if box.breach:
            cause = f"The build failed: {box.breach}. Make it lighter, or ask the host for more."
            raise self._failed(_Failure(recipe, cause, output), [])
        return _Failure(recipe, diagnose(output), output) if box.returncode else packed

    def _failed(self, failure: _Failure, notes: list[str]) -> BuildFailed:
        cause = failure.cause or "The build failed. Mend the first error in the words below."
        lines = [cause, f"Tried to build {self.describe(failure.recipe)}.", *notes, ""]
        words = "\n".join([*lines, failure.output]).strip()
        return BuildFailed(words, self.tools.versions(failure.recipe.tools))


def _why_not_used(failure: _Failure) -> str:
    said = " ".join(failure.output.split())[:300]
    return f"{failure.recipe.file} was not used, as it fails here: {said}"
