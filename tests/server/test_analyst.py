import sys
from types import SimpleNamespace
from unittest.mock import AsyncMock

import structlog.testing
import trio

from sttt_protocol import GameRecord
from sttt_server.analyst import run_analyst

NOISY = "#!/bin/sh\nread game\nyes warning | head -c 500000 >&2\necho last words >&2\n"


async def test_an_analyst_that_writes_much_to_stderr_is_not_stalled(tmp_path, monkeypatch):
    program = tmp_path / "python"
    program.write_text(NOISY)
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    node = SimpleNamespace(run_job=AsyncMock(return_value=GameRecord(game="1")))
    with structlog.testing.capture_logs() as log, trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(run_analyst, node)
            while not (down := [line for line in log if line["event"] == "analyst_down"]):
                await trio.sleep(0.02)
            nursery.cancel_scope.cancel()
    assert "last words" in down[0]["reason"]
