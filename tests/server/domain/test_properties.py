"""Every format, with random results, absences and actions of the host."""

from collections import Counter
from random import Random

import pytest

from sttt_server.domain.tournament import actions, play
from sttt_server.domain.tournament.foresight import foresee
from sttt_server.domain.tournament.scoring import Mark, points

from .event import NO_SHOW_MS, Event

BRACKETS = {
    "knockout": ("knockout", {}),
    "third place": ("knockout", {"third_place": 1, "for_people": 1}),
    "double elimination": ("double-elimination", {}),
    "double elimination for people": ("double-elimination", {"for_people": 1}),
}
KINDS = BRACKETS | {
    "round robin": ("round-robin", {}),
    "groups": ("round-robin", {"group_count": 2}),
    "swiss": ("swiss", {}),
    "swiss in groups": ("swiss", {"group_count": 2, "rounds": 3}),
    "arena": ("arena", {"duration_ms": 8000}),
    "league": ("league", {"duration_ms": 8000}),
}
RESULTS = "x", "x", "o", "o", "draw"


def new_event(kind, chance):
    format, terms = KINDS[kind]
    terms = terms | {"games_per_pairing": chance.choice([1, 2])}
    if format not in ("arena", "league"):
        terms["round_break_ms"] = chance.choice([0, 0, 300])
    return Event(format, chance.randint(4 if "group_count" in terms else 2, 9), **terms)


def decided_games(event):
    pairings = [one for one in event.counting if one.second]
    return [(one, index) for one in pairings for index, slot in enumerate(one.slots) if slot.mark]


def act(event, chance):
    """One of the host's actions, or None if the one that was drawn cannot be done now."""
    what, seed = chance.random(), chance.choice(list(event.entrants))
    entrant, tournament = event.entrants[seed], event.tournament
    if what < 0.5 and (games := decided_games(event)):
        return event.correct(*chance.choice(games), chance.choice(RESULTS))
    if what < 0.7 and entrant.active and not tournament.ended:
        return event.take_out(seed, "withdrawn")
    if what < 0.8 and entrant.status != "disqualified":
        return event.take_out(seed, "disqualified")
    if what < 0.9 and not tournament.ended and not tournament.traits.bracket:
        return event.enter()
    return None


def stir(event, chance, steps):
    for _ in range(steps):
        what = chance.random()
        if what < 0.6 and event.live:
            event.end(*chance.choice(event.live), chance.choice(RESULTS))
        elif what < 0.7:
            event.set(chance.choice(list(event.entrants)), present=chance.random() < 0.6)
        elif what < 0.8:
            act(event, chance)
        elif what < 0.85 and event.can_undo():
            event.undo(chance.choice(event.can_undo()))
        event.wait(chance.choice([0, 100, NO_SHOW_MS]))


def recount(event):
    """Points by seed, from the games alone."""
    left_out, scores = {line.player for line in event.table if line.left_out}, Counter()
    for pairing in event.counting:
        for slot in pairing.slots:
            if event.tournament.format == "league" and not (slot.game or slot.was):
                continue
            if pairing.second not in left_out:
                scores[pairing.first] += points([slot.mark])
            if pairing.second and pairing.first not in left_out:
                scores[pairing.second] += points([slot.mark.for_opponent])
    return +scores


@pytest.mark.parametrize("kind", KINDS)
def test_it_ends_and_its_table_equals_a_recount(kind):
    for seed in range(30):
        chance = Random(seed)
        event = new_event(kind, chance)
        stir(event, chance, 40)
        event.play_out(lambda *_, chance=chance: chance.choice(RESULTS))
        assert {one.state for one in event.counting} <= {"finished"}, seed
        assert +Counter({line.player: line.points for line in event.table}) == recount(event), seed
        assert sorted(line.player for line in event.table) == sorted(event.entrants)
        for pairing in event.counting:
            assert play.conclude(event.tournament, pairing.but(winner=None)) == pairing, seed


def standing(event):
    return {line.player: (line.points, +line.marks, line.eliminated) for line in event.table}


@pytest.mark.parametrize("kind", KINDS)
def test_an_action_and_its_undo_leave_the_table_as_it_was(kind):
    tried = Counter()
    for seed in range(80):
        chance = Random(seed)
        event = new_event(kind, chance)
        stir(event, chance, chance.randrange(30))
        before, number = standing(event), event.tournament.round
        ranks = [(line.player, line.rank) for line in event.table]
        if action := act(event, chance):
            event.undo(action)
            if event.tournament.format == "round-robin":  # a round that it began early goes on
                event.pairings = {
                    k: one for k, one in event.pairings.items() if one.round <= number
                }
            assert standing(event) == before, (seed, action)
            assert [(line.player, line.rank) for line in event.table] == ranks, (seed, action)
            tried[action.action] += 1
    assert min(tried[action] for action in ("correct", "withdraw", "disqualify")) >= 3


def bracket(event):
    return {one.place: (one.marks, one.winner) for one in event.counting}


@pytest.mark.parametrize("kind", BRACKETS)
def test_a_late_correction_gives_the_bracket_of_a_result_that_was_entered_so(kind):
    changed = 0
    for seed in range(40):
        chance = Random(seed)
        late, prompt = new_event(kind, chance), new_event(kind, Random(seed))

        def as_played(pairing, index, seed=seed):
            return Random(f"{seed} {pairing.place} {index}").choice(RESULTS)

        for _ in range(chance.randint(1, 40)):
            for pairing, game in late.live[:1]:
                late.end(pairing, game, as_played(pairing, len(pairing.marks)))
            late.wait(300)
        wrong, number = chance.choice(decided_games(late))
        right = chance.choice(RESULTS)
        late.correct(wrong, number, right)

        def as_it_should_be(pairing, index, fix=(wrong.place, number), right=right):
            return right if (pairing.place, index) == fix else as_played(pairing, index)

        for event in late, prompt:
            event.play_out(as_it_should_be)
        assert (bracket(late), standing(late)) == (bracket(prompt), standing(prompt)), seed
        changed += len(late.counting) < len(late.pairings)
    assert changed >= 5


@pytest.mark.parametrize("kind", ["double elimination", "double elimination for people"])
def test_nobody_is_out_of_a_double_elimination_with_one_lost_pairing(kind):
    for seed in range(40):
        chance = Random(seed)
        event = new_event(kind, chance)
        stir(event, chance, 30)
        event.play_out(lambda *_, chance=chance: chance.choice(RESULTS))
        lost = Counter()
        for pairing in [one for one in event.counting if one.second]:
            calls = 1
            if set(pairing.marks) == {Mark.BOTH_ABSENT}:  # each call that both miss is a loss
                calls = len(pairing.slots) // event.tournament.games_per_pairing
            lost.update({seed: calls for seed in pairing.seeds if seed != pairing.winner})
        stayed = [line for line in event.table if event.entrants[line.player].active]
        for line in stayed:
            assert (lost[line.player] >= 2) == line.eliminated, (seed, line.player)
        assert sum(not line.eliminated for line in event.table) <= 1


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "league"])
def test_a_preview_foresees_whether_a_correction_ends_it_and_with_which_table(kind):
    for seed in range(60):
        chance = Random(seed)
        event = new_event(kind, chance)
        stir(event, chance, 30)
        event.play_out(lambda *_, chance=chance: chance.choice(RESULTS))
        for entrant in event.entrants:
            event.set(entrant, present=1)
        if games := decided_games(event):
            ruling = *chance.choice(games), chance.choice(RESULTS)
            change = actions.correct(event.tournament, *ruling, None)
            _, plan = foresee(event.facts, change, event.now)
            event.correct(*ruling)
            assert plan.tournament.status == event.tournament.status, seed
            assert plan.table == event.table or not event.tournament.ended, seed
