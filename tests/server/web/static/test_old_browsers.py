import re
from pathlib import Path

import pytest

import sttt_server.web
from tests.server.web.static.old_browsers import NEWER_SOURCE

STATIC = Path(sttt_server.web.__file__).with_name("static")
EXEMPT = re.compile(r"/\*.*?\*/|^\s*//.*?$|^@supports .*?^\}", re.DOTALL | re.MULTILINE)


def newer_uses(suffix, text):
    code = EXEMPT.sub("", text)
    patterns = NEWER_SOURCE[suffix]
    return [found[0] for each in patterns for found in re.finditer(each, code, re.MULTILINE)]


def test_the_page_uses_nothing_that_safari_15_or_chrome_100_lacks():
    files = [path for path in STATIC.rglob("*") if path.suffix in NEWER_SOURCE]
    found = {path.name: newer_uses(path.suffix, path.read_text("utf-8")) for path in files}
    assert {"main.js", "base.css"} < found.keys()
    assert {name: uses for name, uses in found.items() if uses} == {}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".js", "rows.toSorted()"),
        (".js", "Map.groupBy(rows, key)"),
        (".js", "games.values().map(id)"),
        (".js", "/(?<=a)b/.test(text)"),
        (".css", "body:has(.game) {}"),
        (".css", "a {\n  height: 100dvh;\n}"),
        (".css", "@media (width < 40rem) {}"),
    ],
)
def test_newer_uses_are_found(suffix, text):
    assert newer_uses(suffix, text)


def test_an_older_browser_is_told_so(server, visit):
    page = visit(server)
    assert page.get_by_text("This browser is too old").is_hidden()
    page.add_init_script("delete window.structuredClone")
    page.reload()
    assert page.locator("body").inner_text().startswith("This browser is too old")
    assert page.locator(".masthead").is_hidden()
