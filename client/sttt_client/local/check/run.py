"""Puts the cases to a bot."""

from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct

from ...bots.base import BotFailure
from ...bots.wire import WirePlayer
from ...errors import ClientError
from .cases import CASES, Case, NotApplicable
from .trial import Subject, open_trial


class Verdict(Struct, frozen=True):
    number: int
    title: str
    verdict: Literal["pass", "fail", "warn", "skip"]
    detail: str | None = None
    advice: str | None = None


async def check_bot(
    subject: Subject, numbers: Collection[int], report: Callable[[Verdict], None]
) -> None:
    """Runs these cases or, if none is named, all that there are for this kind of bot."""
    blocker: int | None = None
    first_failed: int | None = None
    for number, case in enumerate(CASES, 1):
        if numbers and number not in numbers:
            continue
        if case.advisory and not subject.wants_warnings:
            continue
        if case.wire_only and not isinstance(subject.player, WirePlayer):
            if numbers:
                raise ClientError(f"case {number} is only for tcp: bots")
        elif blocker:
            report(Verdict(number, case.title, "skip", f"case {blocker} must pass first"))
        else:
            if first_failed:
                caution = f"Mend case {first_failed} first: this may be the same fault."
                case = case._replace(advice=f"{caution} {case.advice}")
            report(verdict := await _try(subject, number, case))
            if verdict.verdict == "fail":
                first_failed = first_failed or number
                blocker = number if case.essential else None


async def _try(subject: Subject, number: int, case: Case) -> Verdict:
    try:
        async with open_trial(subject, case.write) as trial:
            return Verdict(number, case.title, "pass", await case.play(trial))
    except NotApplicable as reason:
        return Verdict(number, case.title, "skip", str(reason))
    except BotFailure as failure:
        detail = "\n".join([str(failure), *getattr(failure, "__notes__", ())])
        advice = f"{case.advice} {case.option}".strip()
        return Verdict(number, case.title, "warn" if case.advisory else "fail", detail, advice)
