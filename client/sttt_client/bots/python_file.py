"""A bot that is a Python file with one function in it."""

import inspect
import itertools
import re
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from ..turn import BotFunction
from .base import BotFailure
from .calling import explain_exception

_RELATIVE_IMPORT = re.compile(rb"^from \.", re.MULTILINE)
_module_numbers = itertools.count(1)


def load_bot(path: Path) -> BotFunction:
    """Runs the file anew, so that simultaneous games do not share its globals."""
    return _bot_function(_load(path), path)


def package_of(path: Path) -> list[str]:
    """The names of the packages that hold this file, outermost first."""
    packages = itertools.takewhile(lambda folder: (folder / "__init__.py").exists(), path.parents)
    names = [folder.name for folder in packages][::-1]
    # A folder needs no __init__.py to be a package, and a relative import shows that it is one.
    return names or [path.parent.name] * bool(_RELATIVE_IMPORT.search(path.read_bytes()))


def _load(path: Path) -> ModuleType:
    package = package_of(path)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    # A project's files import one another from above their package, or from the project's top.
    for folder in map(str, [path.parents[len(package)], Path.cwd()]):
        if folder not in sys.path:
            sys.path.append(folder)
    name = f"sttt_bot_{next(_module_numbers)}"
    name = ".".join([*package, name])  # so that its relative imports work
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[name] = module
    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        raise BotFailure(f"{path.name} cannot be loaded: {explain_exception(error)}") from None
    return module


def _bot_function(module: ModuleType, path: Path) -> BotFunction:
    own = {
        name: value
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    }
    public = [value for name, value in own.items() if not name.startswith("_")]
    candidates = public or list(own.values())
    function: BotFunction | None = getattr(module, "choose_move", None)
    if function is None and len(candidates) == 1:
        function = candidates[0]
    if not callable(function):
        found = f"several functions ({', '.join(own)})" if len(own) > 1 else "no function"
        raise BotFailure(f"{path.name} has {found}: define the bot as `def choose_move(turn):`")
    if inspect.iscoroutinefunction(function) or not _takes_one_argument(function):
        raise BotFailure(
            f"the bot in {path.name} must be a plain function of one argument, "
            "as in `def choose_move(turn):`"
        )
    return function


def _takes_one_argument(function: BotFunction) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:  # compiled code may not tell
        pass
    return True
