"""A tournament on the pure rules alone: the runner's part, played in memory."""

from itertools import count

from sttt_server.domain.tournament import actions, advance, formats, play
from sttt_server.domain.tournament.actions import Action, Before, Entry
from sttt_server.domain.tournament.model import Entrant, Facts, Slot, Tournament

NO_SHOW_MS = 1000


class Event:
    """Entrants' ids are their seeds. All are present until a test says otherwise."""

    def __init__(self, format, players, **terms):
        self.now, self.ids, self.record = 1, count(1), []
        self.entrants = {seed: self._entrant(seed) for seed in range(1, players + 1)}
        self.pairings = {}
        terms = {"no_show_ms": NO_SHOW_MS, "entered": players, **terms}
        tournament = Tournament(1, "cup", format, "1s/move", **terms)
        self.tournament = advance.start(tournament, self.entrants.values(), self.now)
        self.settle(amended=True)

    @staticmethod
    def _entrant(seed):
        return Entrant(seed, f"p{seed}", seed, max_games=1, present=1)

    @property
    def facts(self):
        pairings = list(self.pairings.values())
        tallies = [one.tally(1) for one in pairings if one.state == "finished" and one.second]
        return Facts(self.tournament, self.entrants, pairings, tallies)

    @property
    def counting(self):
        return [pairing for pairing in self.pairings.values() if pairing.counts]

    @property
    def table(self):
        return formats.of(self.tournament).table(self.facts)

    @property
    def live(self):
        return [(p, slot.game) for p in self.counting for slot in p.slots if slot.live]

    def set(self, seed, **changes):
        self.entrants[seed] = self.entrants[seed].but(**changes)

    def settle(self, amended=False):
        for _ in range(1000):
            before = self.tournament, dict(self.pairings)
            mid_round = any(p.is_open and p.round <= self.tournament.round for p in self.counting)
            if amended or advance.is_due(self.tournament, mid_round, self.now):
                self._apply(advance.advance(self.facts, self.now))
            amended = False
            self._advance_pairings()
            if before == (self.tournament, self.pairings):
                return
        raise AssertionError("it never comes to rest")

    def _apply(self, plan):
        self.tournament = plan.tournament
        self.pairings |= {one.id: play.set_aside(one) for one in plan.set_aside}
        self.pairings |= {one.id: play.restore(self.tournament, one) for one in plan.restore}
        for board in plan.pair:
            self._pair(board)

    def _pair(self, board):
        assert not self._busy() & {*board[2:]}, "an entrant is paired twice"
        assert board[:2] not in [one.place[:2] for one in self.counting]
        pairing = play.new_pairing(self.tournament, board, self.entrants, next(self.ids))
        self.pairings[pairing.id] = pairing

    def _busy(self):
        return {
            seed for pairing in self.pairings.values() if pairing.seated for seed in pairing.seeds
        }

    def _advance_pairings(self):
        running = self.tournament.status == "running"
        for pairing in self.counting:
            if running and pairing.state == "pending" and self._busy().isdisjoint(pairing.seeds):
                pairing = pairing.but(state="waiting")
            if pairing.seated:
                sides = [self.entrants[s].but(live_games=pairing.live) for s in pairing.seeds]
                step = play.advance_pairing(self.tournament, pairing, sides, play.Moment(self.now))
                pairing = step.pairing
                for index in step.start:
                    pairing = pairing.with_slot(index, Slot(game=next(self.ids)))
                self.pairings[pairing.id] = pairing
        busy = self._busy()
        free = [e for e in self.entrants.values() if e.active and e.present and e.seed not in busy]
        for pair in formats.of(self.tournament).pair_free(free, bool(busy), self.now) * running:
            self._pair((1, next(self.ids), *pair))

    def wait(self, ms):
        self.now += ms
        self.settle()

    def end(self, pairing, game, result):
        self.pairings[pairing.id] = pairing.with_result(game, result, "resign")
        self.settle()

    def _note(self, action, player, before):
        self.record.append(Action(next(self.ids), action, player=player, before=before))
        return self.record[-1]

    def _store(self, change):
        facts = change.applied_to(self.facts)
        self.tournament, self.entrants = facts.tournament, dict(facts.entrants)
        self.pairings = {one.id: one for one in facts.pairings}
        self.settle(amended=True)

    def take_out(self, seed, status):
        before = Before((Entry.of(self.entrants[seed]),), round=self.tournament.round)
        action = self._note("withdraw" if status == "withdrawn" else "disqualify", seed, before)
        self.set(seed, status=status, out_by=action.id)
        for pairing, game in self.live:
            if seed in pairing.seeds:
                index = [slot.game for slot in pairing.slots].index(game)
                result = "o" if pairing.seeds[index % 2] == seed else "x"
                self.pairings[pairing.id] = pairing.with_result(game, result, "forfeit", action.id)
        self.settle(amended=True)
        return action

    def enter(self):
        seed = 100 + next(self.ids)
        action = self._note("late_entry", seed, Before((Entry(seed),), round=self.tournament.round))
        self.entrants[seed] = self._entrant(seed)
        self.settle(amended=True)
        return action

    def correct(self, pairing, index, result):
        action = self._note("correct", None, Before(slot=(pairing.id, index, pairing.slots[index])))
        self._store(actions.correct(self.tournament, pairing, index, result, None))
        return action

    def can_undo(self):
        obstacles = actions.obstacles(self.tournament, self.record)
        return [one for one in self.record if obstacles.get(one.id, "undone") is None]

    def undo(self, action):
        undone = {one.id for one in self.record if one.undone}
        names = {one.player_id: f"p{one.seed}" for one in action.before.entries if one.status}
        change = actions.undo(self.facts, action, undone, names, self.now)
        gone = [action, *actions.taken_along(action, self.record)]
        self.record = [one.but(undone=1) if one in gone else one for one in self.record]
        self._store(change)

    def play_out(self, result):
        """`result(pairing, index)` says how each game ends."""
        for _ in range(2000):
            if self.tournament.status == "finished":
                return
            if self.tournament.status == "paused":
                self.tournament = self.tournament.but(status="running")
            for pairing, game in self.live[:1]:
                self.end(
                    pairing, game, result(pairing, [s.game for s in pairing.slots].index(game))
                )
            self.wait(NO_SHOW_MS // 4)
        raise AssertionError("it never ends")
