"""Whatever is played, and whatever measures are taken and undone in whatever order, the site shows
what `reference.py` works out. PLACES_RUNS=200 searches for longer."""

import os
from contextlib import ExitStack
from itertools import product
from random import Random

import pytest
from django.db import connection
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from duels.models import today
from leaderboards.seasons import counting
from tests.duels.players import on_known_tiles
from tests.leaderboards.reference import Contest
from tests.leaderboards.two_servers import NAMES, NORTH, SERVERS, SOUTH, TOO_FAST, TwoServers

RUNS, STEPS = int(os.environ.get("PLACES_RUNS", "2")), 30
FEW, SOME, MANY = 2, 5, 9  # Moves, each worth more points than the last. None can be a copy.


@pytest.fixture
def world(db, discord, pass_days, dailies_to_8192, monkeypatch):
    monkeypatch.setattr(counting, "ROWS_A_STATEMENT", 2)  # So that a few players take several.
    with on_known_tiles():
        yield TwoServers(discord, pass_days)


def play_daily(world, **moves):
    for name, count in moves.items():
        world.do("play", name, Contest(today()), count)
    return world.facts.entries[-len(moves) :]


def play_heat(world, **moves):
    for name, count in moves.items():
        world.do("play", name, world.night, count)
    return world.facts.entries[-len(moves) :]


def plays(world):
    """What players could do next, by kind."""
    daily, night = Contest(today()), world.night
    at_night = [name for name in NAMES if (name, night) in world.seats]
    entrants = [*product(NAMES, [daily]), *product(at_night, [night])]
    yield [
        ("play", *entrant, moves)
        for entrant, moves in product(entrants, (FEW, SOME, MANY, TOO_FAST))
        if world.may_enter(*entrant)
    ]
    players = [name for name in NAMES if world.can_play(name)]
    yield list(product(["play_counted"], players, (SOME, MANY, TOO_FAST)))
    if not night:
        yield [("midnight",)]
        able = {each: [name for name in NAMES if world.can_play(name, each)] for each in SERVERS}
        yield [("begin_night", server, names) for server, names in able.items() if len(names) > 1]
    elif any((each.contest, each.heat) == (night, world.heat) for each in world.facts.entries):
        yield [("end_heat",)]
    yield [
        ("ask_for_no_name" if (name, server) in world.members else "join", name, server)
        for name, server in product(NAMES, SERVERS)
        if world.can_play(name)
    ]


def measures(world):
    """Those that could be taken or undone next, by kind."""
    living = [name for name in NAMES if name not in world.erased]
    gone = {name for name in world.erased if world.is_withheld(name)}
    entries = [entry for entry in world.facts.entries if entry.player not in gone]
    yield list(product(["hide", "ban"], living))
    yield [
        ("exclude", name, server)
        for name, server in product(NAMES, SERVERS)
        if world.has("exclude", name, server)
        or (name in living and (name, server) in world.members and not world.is_withheld(name))
    ]
    yield [("remove", name, night) for name, night in world.seats if name not in gone]
    yield list(product(["judge"], ["strike", "allow"], entries))
    yield [
        ("rule", verb, entry, server)
        for verb, entry, server in product(["strike", "allow"], entries, SERVERS)
        if not (world.is_withheld(entry.player) or world.has("strike", entry))
        and entry.contest.server in (None, server)
        and (entry.contest.server or (entry.player, entry.contest, server) in world.facts.belonged)
    ]


def test_every_place_follows_from_the_entries_and_the_measures_in_force(world):
    play_daily(world, Ada=MANY, Bo=SOME, Cy=SOME, Di=TOO_FAST)
    for name, moves in ("Ada", MANY), ("Bo", MANY), ("Bo", TOO_FAST), ("Cy", MANY), ("Cy", SOME):
        world.do("play_counted", name, moves)
    world.do("begin_night", NORTH, NAMES[:4], 1)
    play_heat(world, Ada=FEW, Bo=TOO_FAST, Cy=MANY, Di=SOME)
    for verb in ("end_heat", "midnight"):
        world.do(verb)
        world.check()

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.taken, self.stack = [], ExitStack()
            self.stack.enter_context(world.undone())

        def teardown(self):
            self.stack.close()

        @initialize(seed=st.integers())
        def shuffle(self, seed):
            """Hypothesis begins with plain choices, which so few runs would never get past. Each
            database takes other steps, so that CI does not spend its time on the same ones."""
            self.dice = Random(f"{connection.vendor} {seed}")

        @rule()
        def step(self):
            possible = list(measures(world))
            undoings = [[each for each in self.taken if any(each in kind for kind in possible)]]
            erasures = [[("erase", name) for name in NAMES if name not in world.erased]]
            mix = [list(plays(world))] * 8 + [possible] * 6 + [undoings] * 4 + [erasures]
            kinds = self.dice.choice([kinds for kinds in mix if any(kinds)])
            step = self.dice.choice(self.dice.choice([kind for kind in kinds if kind]))
            note(f"{step}")
            world.do(*step)
            self.taken += [step] if kinds is possible else []

        @invariant()
        def site_agrees_with_the_reference(self):
            world.check()

    terms = {"max_examples": RUNS, "stateful_step_count": STEPS, "phases": [Phase.generate]}
    run_state_machine_as_test(
        Machine, settings=settings(suppress_health_check=HealthCheck, **terms)
    )


def season(world, server=NORTH):
    world.check()
    return {name: points for name, (_, points) in world.facts.season(server, 1).items()}


def test_a_winner_who_was_hidden_over_midnight_gets_their_points(world):
    play_daily(world, Cy=MANY, Ada=SOME)
    world.do("hide", "Cy")
    world.do("midnight")
    assert season(world) == {"Ada": 10}
    world.do("hide", "Cy")
    assert season(world) == {"Cy": 10, "Ada": 8}


def test_a_ban_moves_the_others_up_in_a_month_that_is_over(world):
    play_daily(world, Cy=MANY, Ada=SOME)
    for step in [["midnight"]] * 3 + [["ban", "Cy"]]:
        world.do(*step)
        world.check()
    assert season(world) == {"Ada": 10}


@pytest.mark.parametrize("verb", ["exclude", "remove"])
def test_whoever_is_let_back_in_after_the_night_has_the_points_of_every_heat(world, verb):
    world.do("begin_night", NORTH, NAMES[:3], 1)
    night, _ = world.night, play_heat(world, Cy=MANY, Ada=SOME, Bo=FEW)
    measure = (verb, "Cy", NORTH if verb == "exclude" else night)
    world.do(*measure)
    world.do("end_heat")
    assert season(world) == {"Ada": 20, "Bo": 16}
    world.do(*measure)
    assert season(world) == {"Cy": 20, "Ada": 16, "Bo": 12}


def test_beating_a_troll_gives_no_point_once_he_is_excluded(world):
    world.do("begin_night", NORTH, NAMES[:3])
    night = world.night
    for heat in ({"Ada": MANY, "Bo": SOME, "Cy": FEW}, {"Cy": MANY, "Bo": SOME, "Ada": FEW}):
        play_heat(world, **heat)
        world.do("end_heat")
    world.do("exclude", "Bo", NORTH)
    world.check()
    assert world.facts.night_points(night) == {"Ada": 3, "Cy": 3}


def test_erasure_moves_nobody_then_or_at_a_later_ruling(world):
    world.do("begin_night", NORTH, NAMES[:2], 1)
    _, second = play_heat(world, Bo=MANY, Ada=FEW)
    for step in (["end_heat"], ["erase", "Bo"], ["rule", "allow", second, NORTH]):
        world.do(*step)
        assert season(world) == {"Bo": 20, "Ada": 16}


def test_an_erased_players_exclusion_holds_until_it_is_lifted(world):
    play_daily(world, Cy=MANY, Bo=SOME)
    for step in (["midnight"], ["exclude", "Cy", NORTH], ["erase", "Cy"]):
        world.do(*step)
    assert (season(world), season(world, SOUTH)) == ({"Bo": 10}, {"Cy": 10, "Bo": 8})
    world.do("exclude", "Cy", NORTH)
    assert season(world) == {"Cy": 10, "Bo": 8}


def test_a_visitor_who_joins_the_server_during_a_night_is_in_time(world):
    world.do("begin_night", NORTH, ["Ada", "Ed"])
    for steps in ([["join", "Ed", NORTH]], []):
        play_heat(world, Ed=MANY, Ada=FEW)
        for step in (["end_heat"], *steps):
            world.do(*step)
            world.check()
    assert season(world) == {"Ed": 20, "Ada": 16}


def test_a_daily_counts_in_the_servers_that_its_player_had_joined_by_midnight(world):
    play_daily(world, Ed=MANY, Bo=SOME)
    for step in (["join", "Ed", SOUTH], ["midnight"], ["join", "Ed", NORTH]):
        world.do(*step)
    assert (season(world), season(world, SOUTH)) == ({"Bo": 10}, {"Ed": 10, "Bo": 8})
