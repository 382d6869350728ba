"""The guide for bot authors, and the starter bots.

The server's page shows them, `sttt new` writes them out, and the manual links to them.
"""

from importlib.resources import files
from typing import NamedTuple


class Starter(NamedTuple):
    """A bot of one file. `build` compiles it at home, after which `sttt` knows it as `bot`."""

    title: str
    file: str
    chapter: str
    build: str
    bot: str
    wire_example: str  # the folder of examples/ that is nearest to its language

    def source(self) -> str:
        return _read(f"starters/{self.file}")

    def guide(self) -> str:
        """The guide for this language, in Markdown."""
        return f"{_read(self.chapter)}\n{_read('stronger.md')}"


# By the name that workers have for each language.
STARTERS = {
    "python": Starter("Python", "bot.py", "python.md", "", "bot.py", "python"),
    "javascript": Starter(
        "JavaScript", "bot.js", "programs.md", "", '"riddles:node bot.js"', "javascript"
    ),
    "c": Starter("C", "bot.c", "programs.md", "cc -O2 -o bot bot.c", "riddles:./bot", "cpp"),
    "cpp": Starter(
        "C++", "bot.cpp", "programs.md", "c++ -O2 -o bot bot.cpp", "riddles:./bot", "cpp"
    ),
    "rust": Starter(
        "Rust", "bot.rs", "programs.md", "rustc --edition 2021 -O bot.rs", "riddles:./bot", "rust"
    ),
    "go": Starter("Go", "bot.go", "programs.md", "go build -o bot bot.go", "riddles:./bot", "go"),
    "java": Starter(
        "Java", "Bot.java", "programs.md", "javac Bot.java", '"riddles:java Bot"', "java"
    ),
}


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
