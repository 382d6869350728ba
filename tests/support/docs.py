"""For tests that run a recipe from docs/ as it is printed."""

import re
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def block(page, holding):
    """The one block of code on a page that holds this text."""
    blocks = re.findall(r"```\w*\n(.*?)```", (DOCS / page).read_text(), re.S)
    [found] = [text for text in blocks if holding in text]
    return found


def need(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")
