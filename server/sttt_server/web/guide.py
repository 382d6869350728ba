"""The guide and the starters as JSON, since the page builds elements and never parses markup."""

import msgspec
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sttt_protocol.guide import STARTERS


def as_json() -> bytes:
    markdown = MarkdownIt().enable("table")
    starters = [
        {
            "language": language,
            "title": starter.title,
            "file": starter.file,
            "source": starter.source(),
            "guide": _tree(SyntaxTreeNode(markdown.parse(starter.guide()))),
        }
        for language, starter in STARTERS.items()
    ]
    return msgspec.json.encode(starters)


def _tree(node: SyntaxTreeNode) -> object:
    """Text, or a list of a tag and its children. The tag is empty for a mere sequence."""
    match node.type:
        case "text":
            return node.content
        case "softbreak":
            return " "
        case "code_inline":
            return ["code", node.content]
        case "fence":
            return ["grid" if node.info == "grid" else "pre", node.content]
    return ["" if node.is_root or node.hidden else node.tag, *map(_tree, node.children)]
