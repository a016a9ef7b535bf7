"""Every kind of duel, through every way of ending, reads the same wherever its viewer looks."""

import html
import json
import re
from unittest.mock import Mock

import pytest
from django.test import Client

from arcade.accounts.models import HiddenPlayer
from arcade.flows import places
from arcade.operations import own_account
from duels import tasks
from duels.heats.models import Finish
from duels.models import Duel, Seat, today
from duels.review import picture
from leaderboards.ratings.pairing.models import Recording
from tests.duels.players import (
    Browser,
    on_known_tiles,
    person,
    run_down_clock,
    run_machine,
    run_out_of_time,
)
from tests.leaderboards.evening import Evening
from tests.leaderboards.rated import record

pytestmark = [pytest.mark.django_db, pytest.mark.once]


class Table:
    """Ada plays, on the known tiles. Each kind gives her a rival who plays as `easy`, and so is
    blocked with 724 points, unless a case says otherwise."""

    def __init__(self, request):
        self.request = request
        self.ada, self.bo = Browser(person("Ada")), Browser(person("Bo"))

    def engine(self, level):
        self.ada.start("engine", level=level, format="summit")

    def jev(self, level):
        self.request.getfixturevalue("short_lived_jev")
        self.ada.start("jev", level="easy", format="summit")

    def challenge(self, level=None):
        self.ada.send(f"/api/v1/players/{self.bo.player.pk}/challenge")
        self.bo.duel = self.ada.duel

    def friend(self, level):
        self.challenge()
        self.bo.post("join")
        if level:
            self.bo.climb(level=level)

    def anyone(self, level):
        assert self.ada.start("anyone")["opponent"]["level"] == "normal"

    def recording(self, level):
        record(self.bo, level)
        self.bo.send("/api/v1/results/seen", duels=[self.bo.duel["id"]])
        assert Recording.objects.exists()
        self.bo.duel = self.ada.start("anyone")

    def daily(self, level):
        self.request.getfixturevalue("dailies_to_8192")
        self.bo.start(daily="today")
        self.bo.climb(level=level)
        self.bo.finish()
        self.ada.start(daily="today")

    def past_daily(self, level):
        self.request.getfixturevalue("dailies_to_8192")
        pass_days = self.request.getfixturevalue("pass_days")
        day = today()
        self.bo.start(daily="today")
        pass_days(1)
        self.ada.start(daily=day.isoformat())

    def night(self, level):
        self.evening = Evening(self.request.getfixturevalue("pass_days"), heats=1)
        for player in (self.ada, self.bo):
            self.evening.join("", player)
        self.evening.begin()
        self.evening.enter(self.bo)
        self.bo.climb(level=level)
        self.bo.finish()
        self.evening.enter(self.ada)

    def climbs(self, level="master"):
        self.ada.climb(level=level)

    def falls(self):
        self.climbs("normal")

    def plays_on(self):
        self.ada.climb(3)

    def resigns(self):
        self.ada.climb(3)
        self.ada.post("resign")

    def resigns_at_once(self):
        self.ada.post("resign")

    def stops(self):
        self.ada.climb(100)
        run_machine(self.ada.duel["id"])
        assert self.ada.post("stop").status_code == 200

    def is_flagged(self):
        self.ada.climb(3)
        run_down_clock(self.ada.duel["id"])
        tasks.sweep()

    def walks_away(self):
        run_out_of_time(0)
        tasks.sweep()

    def meets_an_outage(self):
        self.resigns()
        Seat.objects.filter(duel=self.ada.duel["id"], number=0).update(interrupted=True)

    def fails_its_check(self):
        self.climbs()
        Duel.objects.filter(pk=self.ada.duel["id"]).update(commitment="0" * 64)

    def is_struck(self):
        self.climbs()
        self.ada.finish()
        places.judge(Finish.objects.get(player=self.ada.player), struck_because="A test")

    def is_hidden(self):
        self.climbs()
        HiddenPlayer.objects.create(player=self.ada.player, reason="A test")

    def climbs_and_the_night_ends(self):
        self.climbs()
        assert self.evening.wait(1)["phase"] == "over"

    def withdraws(self):
        self.ada.post("cancel")

    def is_declined(self):
        assert self.bo.client.post(f"{self.ada.path}/decline").json() == {"ok": True}

    def waits(self):
        assert self.ada.duel["status"] == "waiting"


SUMMIT, FALL = "8192 in 129 moves", "540 points in 67 moves"
NO_SUMMIT = "nobody made 8192."
# The kind of duel, the rival's level, what Ada does, her verdict, and Bo's if he has a seat.
CASES = f"""
engine easy climbs | won You won with {SUMMIT}: the engine did not get there.
engine easy falls | lost The engine won on points, 724 to 540: {NO_SUMMIT}
engine easy stops | won You won on points, * to 724: {NO_SUMMIT}
engine easy resigns | lost The engine won: you resigned.
engine easy is_flagged | lost The engine won on points, 724 to *: {NO_SUMMIT}
engine easy walks_away | expired No result: it was left for 30 days.
engine easy plays_on | your_move Your move.
engine harder climbs | won You won by 3 moves: {SUMMIT}, against 132.
engine expert climbs | won You won on points, 17,672 to 17,656: both made {SUMMIT}.
engine master climbs | drawn A draw: both made {SUMMIT}, with the same score.
engine easy fails_its_check | won You won * Its moves failed the site's check, so it does not count.
jev easy climbs | won You won with {SUMMIT}: Jev did not get there.
jev easy resigns | lost Jev won: you resigned.
challenge - waits | waiting Waiting for Bo to accept.
challenge - withdraws | withdrawn You withdrew the challenge.
challenge - is_declined | declined Bo declined the challenge.
challenge - walks_away | expired The challenge expired: Bo did not accept in time.
friend easy climbs | won You won with {SUMMIT}: Bo did not * | lost Ada won with *: you did not *
friend easy falls | lost Bo won on points, 724 to 540: * | won You won on points, 724 to 540: *
friend normal falls | drawn A draw, at 540 points each. | drawn A draw, at 540 points each.
friend easy stops | won You won on points, * | lost Ada won on points, *
friend easy is_flagged | lost Bo won on points, * | won You won on points, *
friend easy resigns | lost Bo won: you resigned. | won You won: Ada resigned.
friend - resigns | lost Bo won: you resigned. | won You won: Ada resigned.
friend - walks_away | lost Bo won: you did not move in time. | won You won: Ada did not *
friend - climbs | waiting Waiting for Bo to finish. | your_move Your move.
anyone - climbs | won You won with {SUMMIT}: the engine did not get there.
anyone - falls | drawn A draw, at 540 points each.
anyone - stops | won You won on points, * to 540: {NO_SUMMIT}
anyone - resigns | lost The engine won on points, 540 to *: {NO_SUMMIT}
anyone - walks_away | lost The engine won on points, 540 to 0: {NO_SUMMIT}
anyone - meets_an_outage | lost The engine won * Not rated: the site was down while a clock ran.
recording easy climbs | won You won with *: the recording did not * | lost Ada won with *
recording easy falls | lost The recording won on * | won Your recording won * Only whoever races *
recording easy stops | won You won on points, * | lost Ada won on points, *
recording easy resigns | lost The recording won on points, * | won Your recording won on points, *
recording easy is_flagged | lost The recording won on * | won Your recording won on points, *
recording easy plays_on | your_move Your move. | waiting Waiting for Ada to finish. Only whoever *
daily easy climbs | placed You made {SUMMIT}. That is 1st of 2 so far.
daily easy falls | placed You made {FALL}. That is 2nd of 2 so far.
daily normal falls | placed You made {FALL}. That is 1st of 2 so far.
daily easy resigns | placed You made * in 3 moves. That is 2nd of 2 so far.
daily easy is_flagged | placed You made * in 3 moves. That is 2nd of 2 so far.
daily easy walks_away | unplaced You made no move, and took no place.
daily easy plays_on | your_move Your move.
daily easy is_struck | unplaced You made {SUMMIT}. This site's hosts have disqualified it.
daily easy is_hidden | unplaced You made {SUMMIT}. It has no place on the leaderboard.
past_daily - climbs | unplaced You made {SUMMIT}. It was for fun, and is not ranked.
night easy climbs | placed You made {SUMMIT}. That is 1st of 2 so far.
night easy resigns_at_once | unplaced You made no move, and took no place.
night easy climbs_and_the_night_ends | placed You made {SUMMIT}. That came 1st of 2 in the race.
""".strip().splitlines()


def text_in(page, pattern):
    return [html.unescape(text) for text in re.findall(pattern, page)]


def surfaces(client, player, duel, drawn):
    """The verdict's text on each surface that shows this duel to this viewer."""
    path, api = duel.get_absolute_url(), f"/api/v1/duels/{duel.id}"
    page = client.get(path).text
    found = {
        "brief": [client.get(f"{api}?brief=true").json()["verdict"]["text"]],
        "duel page": text_in(page, r'id="result-verdict"[^>]*>([^<]*)'),
    }
    if not (duel.was_never_played or duel.is_embargoed or duel.verified is False):
        found["replay"] = text_in(
            client.get(f"{path}/replay").text, r'<h1 id="result"[^>]*>([^<]*)'
        )
    if player is None:
        found["unfurl"] = text_in(page, r'"og:description" content="([^"]*)')
        assert client.get(f"{path}/picture.png").status_code == 200
        found["picture"] = [each for each in drawn.call_args.args if isinstance(each, str)]
        return found

    line = r'class="small verdict">([^<]*)'
    found["home"] = text_in(client.get("/").text, line)
    if not duel.was_never_played:
        found["profile"] = text_in(client.get("/players/me").text, line)[:1]
    if duel.ladder == "daily" and duel.is_over:
        found["daily"] = text_in(client.get("/daily").text, r'class="verdict">([^<]*)')
    found["list"] = [client.get("/api/v1/duels").json()["rows"][0]["verdict"]["text"]]
    files = dict(own_account.files_of(player, Mock(through=lambda _, keys, __: keys)))
    found["own data"] = [json.loads(next(files[f"duels/{duel.id}.json"]))["verdict"]["text"]]
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition(" |")[0])
def test_a_duel_has_one_verdict_for_each_viewer(case, request, monkeypatch):
    story, *verdicts = case.split(" | ")
    kind, level, ending = story.split()
    monkeypatch.setattr(picture, "draw", drawn := Mock(return_value=b""))
    table = Table(request)
    with on_known_tiles():
        getattr(table, kind)(level.strip("-"))
    table.ada.look()
    getattr(table, ending)()
    run_machine(duel_id := table.ada.duel["id"])
    tasks.verify_duel(duel_id)
    table.ada.post("share")
    duel = Duel.objects.get(pk=duel_id)

    viewers = [(each.client, each.player) for each in (table.ada, table.bo)][: len(verdicts)]
    for (client, player), expected in zip(viewers, verdicts, strict=True):
        verdict = client.get(table.ada.path).json()["verdict"]
        pattern = ".*".join(map(re.escape, expected.split("*")))
        assert re.fullmatch(pattern, f"{verdict['kind']} {verdict['text']}"), verdict
        found = surfaces(client, player, duel, drawn)
        assert found == {surface: [verdict["text"]] for surface in found}

    if duel.is_public:
        hers, theirs = (
            c.get(table.ada.path).json()["verdict"] for c in (table.ada.client, Client())
        )
        assert theirs["kind"] == hers["kind"].replace("your_move", "waiting")
        assert not re.search(r"\byour?\b", theirs["text"], re.IGNORECASE)
        found = surfaces(Client(), None, duel, drawn)
        assert found == {surface: [theirs["text"]] for surface in found}
