"""The manual's pages, and the commands in them."""

from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
GUIDES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELLS = {"sh", "bat"}


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    marker: str | None  # the comment before it, which says why it is not run with its page


def _tokens(page):
    return MarkdownIt().parse(page.read_text("utf-8"))


def blocks(page):
    """The page's blocks of code, in order."""
    found, marker = [], None
    for token in _tokens(page):
        if token.type in ("fence", "code_block"):
            found.append(Block(token.info, token.content, marker))
        is_comment = token.type == "html_block" and token.content.startswith("<!--")
        marker = token.content.strip("<!-> \n") if is_comment else None
    return found


def blocks_to_run(page):
    return [block.text for block in blocks(page) if block.language in SHELLS and not block.marker]


def inline_commands(page):
    """The `sttt` commands that stand in the page's sentences and tables."""
    spans = [span for token in _tokens(page) for span in token.children or ()]
    code = [span.content for span in spans if span.type == "code_inline"]
    return [text for text in code if text.startswith("sttt ")]
