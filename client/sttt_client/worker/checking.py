"""A new version's trial: it is built, and put through `sttt check` under the tournament's terms."""

import trio

from sttt_protocol import Clock
from sttt_protocol import messages as m

from ..local.check.run import Verdict, check_bot
from ..local.check.trial import Subject
from ..text import note
from .builds import BuildFailed, Built, MissingTool
from .cache import BuildCache
from .diagnosis import explain_failed_case
from .lease import Lease, clip
from .players import SandboxedPlayer

_CHECK_SECONDS = 60  # a bot that thinks for long has passed if it has failed nothing by then
_QUICK_CLOCK = Clock(move_ms=100)
_PATIENCE_MS = 5000


async def build_and_check(lease: Lease, order: m.BuildOrder, cache: BuildCache) -> None:
    report = m.ReportBuild(lease=lease.key, outcome="failed", words="")
    try:
        built = await cache.get(lease, order.bot, order.allow_engine)
    except MissingTool as error:
        report.outcome, report.language = "unable", error.language
        report.words = f"No worker can build it: {error}. Ask the host."
    except BuildFailed as error:
        report.words, report.tools = str(error), error.tools
    else:
        passed, report.words = await _check(built, order)
        report.outcome = "passed" if passed else "failed"
        report.language, report.speaks, report.tools = built.language, built.speaks, built.tools
        report.fingerprints = list(built.fingerprints)
    report.words = clip(report.words)
    await lease.end_with(report)
    note(f"Built {order.bot.file_name} ({order.bot.sha256[:12]}): {report.outcome}")


async def _check(built: Built, order: m.BuildOrder) -> tuple[bool, str]:
    player = SandboxedPlayer("bot", built, lambda: built.room.core)
    patience_ms = min(order.clock.opening_ms, 60_000) + _PATIENCE_MS
    subject = Subject(
        player.for_check(), rules=order.rules, clock=order.clock, patience_ms=patience_ms
    )
    subject.quick_clock = _QUICK_CLOCK
    subject.wants_warnings = False  # a hosted bot has no network to lose
    verdicts: list[Verdict] = []

    def hear(verdict: Verdict) -> None:
        verdicts.append(verdict)
        if verdict.verdict == "fail":
            checking.cancel()

    with trio.move_on_after(_CHECK_SECONDS + patience_ms / 1000) as checking:
        await check_bot(subject, (), hear)
    player.runs.raise_if_broken_down()
    for case in verdicts:
        if case.verdict == "fail":
            breach = player.runs.last.breach if player.runs.last else None
            return False, explain_failed_case(case, built.speaks, breach, built.summary)
    passed = sum(verdict.verdict == "pass" for verdict in verdicts)
    return passed > 0, f"It passed {passed} cases of the check.\n{built.summary}"
