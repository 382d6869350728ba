import os
import re
import shutil
from contextlib import contextmanager

import pytest

from tests.server.web.static.old_browsers import REMOVE_NEWER
from tests.server.web.static.relay import Relay

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Chromium fetches icons when it likes: while a test cuts the connection, or for /healthz.
ICON_NOISE = re.compile(r"net::ERR_.*/icon\.svg$|/favicon\.ico$")


@contextmanager
def chromium():
    """Playwright, and the path of Chromium. Skips the test if either is missing."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("Chromium is not on PATH")
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as playwright:
        yield playwright, program


# Playwright keeps an asyncio loop running in this thread, so it must end with the module.
@pytest.fixture(scope="module")
def browser():
    with chromium() as (playwright, program):
        launched = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one logs an error or loads anything from elsewhere."""
    contexts, problems = [], []

    def open_page(server, path="/", *, beside=None, ignore=None, agent=None, **options):
        if not beside:
            contexts.append(browser.new_context(reduced_motion="reduce", **options))
            contexts[-1].add_init_script(REMOVE_NEWER)
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(60_000)
        if agent:
            devtools = page.context.new_cdp_session(page)
            devtools.send("Emulation.setUserAgentOverride", {"userAgent": agent})

        def on_console(message):
            said = f"{message.text} {message.location['url']}"
            expected = ICON_NOISE.search(said) or (ignore and ignore in said)
            if message.type == "error" and not expected:
                problems.append(said)

        def on_request(request):
            if not request.url.removeprefix("blob:").startswith(server.web_url):
                problems.append(f"a request for {request.url}")

        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.goto(server.web_url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def relay_to():
    relays = []

    def start(*nodes):
        relays.append(Relay(*nodes))
        return relays[-1]

    yield start
    for relay in relays:
        relay.close()
