"""Each page's commands work, in the order in which a reader would type them."""

import shutil
import socket

import pytest

from tests.manual import walkthroughs
from tests.manual.pages import GUIDES, blocks_to_run
from tests.manual.reader import Reader

PAGES = [page for page in GUIDES if blocks_to_run(page) or hasattr(walkthroughs, page.stem.lower())]


@pytest.fixture
def reader(page, tmp_path, request):
    if not shutil.which("bash"):
        pytest.skip("bash is not installed")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        reader = Reader(page, tmp_path, f"127.0.0.1:{unused.getsockname()[1]}", request)
        yield reader
        reader.close()


@pytest.mark.timeout(600)
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_following_the_page(page, reader):
    getattr(walkthroughs, page.stem.lower())(reader)
    assert reader.unread == [], "run these in the page's walkthrough, or mark them"
