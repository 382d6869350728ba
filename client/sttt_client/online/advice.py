"""A server's house bot also works out the hints that players ask the server for."""

import trio

from sttt_protocol.messages import GiveHint, HintWanted

from ..sdk.session import Session


class Adviser:
    """One hint at a time, and one waiting for each game, however often a player asks."""

    def __init__(self, session: Session, tasks: trio.Nursery) -> None:
        self._session, self._tasks = session, tasks
        self._wanted: dict[str, HintWanted] = {}
        self._working = False

    def ask(self, wanted: HintWanted) -> None:
        self._wanted[wanted.game] = wanted
        if not self._working:
            self._working = True
            self._tasks.start_soon(self._work)

    async def _work(self) -> None:
        from ..engine.hints import hint  # not at the top: a sandbox has the SDK without the engine

        while self._wanted:
            wanted = self._wanted.pop(next(iter(self._wanted)))
            move = await trio.to_thread.run_sync(
                hint, wanted.rules, tuple(wanted.moves), abandon_on_cancel=True
            )
            self._session.send(GiveHint(game=wanted.game, ply=len(wanted.moves), move=move))
        self._working = False
