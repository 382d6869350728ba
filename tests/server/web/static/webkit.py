"""Just enough of WebDriver to drive WebKitGTK, which has Safari's engine."""

import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess

from tests.support.server import wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
CATCH_ERRORS = """
window.errors = [];
for (const type of ["error", "unhandledrejection"])
  addEventListener(type, (event) => errors.push(String(event.error ?? event.reason)));
"""


@contextlib.contextmanager
def launch(program, profile):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with (profile / "log").open("w") as output:
        process = subprocess.Popen(
            ["xvfb-run", "--auto-servernum", program, f"--port={port}"],
            env=os.environ | {"HOME": str(profile), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_until(lambda: _listens(port), 120)
        yield WebKit(port)
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(60)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class WebKit:
    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self.command("", capabilities={})["sessionId"]

    def command(self, path, **fields):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port, 300)) as driver:
            driver.request("POST", self._session + path, json.dumps(fields))
            reply = driver.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def run(self, script, *arguments):
        return self.command("/execute/sync", script=script, args=arguments)

    def open(self, url):
        self.command("/url", url=url)
        self.run(CATCH_ERRORS)

    def find(self, selector):
        return self.command("/elements", using="css selector", value=selector)

    def click(self, selector):
        [node, *_] = wait_until(lambda: self.find(selector), 180)
        self.command(f"/element/{node[ELEMENT]}/click")

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent", selector)

    @property
    def errors(self):
        return self.run("return errors")
