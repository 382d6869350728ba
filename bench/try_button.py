"""How long a student waits: from pressing Try until the replay is on the screen.

    python -m bench.try_button [--presses N]

A real server, a free worker and Chromium. Before each press the Python starter is edited, so that
no build is reused, and the worker is left idle until it asks for work least often. The time is
taken in the page. Exits 1 if any press takes over 3 s.
"""

import os
import random
import statistics
import subprocess
import sys

import click
import trio
from playwright.sync_api import Page, sync_playwright

from sttt_client.sdk.address import Server
from sttt_client.sdk.login import as_host
from sttt_protocol import messages as m

from .harness import machine, options, processes

TARGET_SECONDS = 3
IDLE_SECONDS = 3
_PRESS_AND_TIME = """async () => {
  const board = () => document.querySelector(".bot-game .big-board");
  const [before, began] = [board(), performance.now()];
  document.querySelector(".workbench footer .primary").click();
  while (!board() || board() === before) {
    if (performance.now() - began > 60000) throw new Error("no replay came within a minute");
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""


async def open_league(address: str) -> str:
    """Gives the token of its one team."""
    async with as_host(Server.parse(address)) as host:
        league = m.CreateTournament(tournament="class", format="league", hosted=True)
        await host.request(league, m.Event)
        added = await host.request(m.AddEntrant(tournament="class", name="team"), m.Tokens)
    return added.tokens[0].token or ""


def press(page: Page, number: int) -> float:
    page.locator(".editor textarea").press("Control+End")
    page.keyboard.insert_text(f"# edit {number}\n")
    page.wait_for_timeout(1000 * (IDLE_SECONDS + random.random()))
    seconds: float = page.evaluate(_PRESS_AND_TIME)
    if page.locator(".bot-game .problem").count():
        raise click.ClickException(page.locator(".bot-game").inner_text())
    return seconds


def measure(page: Page, presses: int) -> bool:
    slowest = 0.0
    for opponent in "house:easy", "house:medium":
        page.get_by_label("against").select_option(opponent)
        times = [press(page, random.getrandbits(32)) for _ in range(presses)]
        spread = f"{min(times):.2f} to {max(times):.2f}"
        print(f"seconds against {opponent:13} median {statistics.median(times):.2f} ({spread})")
        slowest = max(slowest, *times)
    return slowest <= TARGET_SECONDS


@click.command(help=__doc__)
@click.option("--presses", default=10, type=options.COUNT, help="Against each opponent.")
def main(presses: int) -> None:
    print(machine.describe())
    with processes.ours(pin=False) as server:
        address = f"127.0.0.1:{server.port}"
        token = trio.run(open_league, address)
        command = [sys.executable, "-m", "sttt_client.cli", "worker", "--server", address]
        with subprocess.Popen([*command, "--cores", "1"]) as worker, sync_playwright() as api:
            try:
                page = api.chromium.launch(executable_path=processes.need("chromium")).new_page()
                page.goto(f"http://127.0.0.1:{server.web_port}/tournament/class#token={token}")
                page.get_by_role("link", name="Write and test your bot").click()
                page.get_by_text("MB of memory").wait_for()  # the worker has come
                met = measure(page, presses)
            finally:
                worker.terminate()
    print(f"load average at the end       {os.getloadavg()[0]:.1f}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
