"""A game night through the API, with the sweeps run by hand on a clock that the test moves."""

from duels import tasks
from duels.heats.tasks import advance_nights, end_abandoned_nights
from duels.models import Duel
from tests.duels.players import Browser, run_machine


class Evening:
    def __init__(self, pass_days, *names, made=None, maker=None, **terms):
        self.pass_days, self.maker = pass_days, maker or Browser()
        terms, make = {"goal": 8192} | terms, self.maker.client.post
        self.id = made or make("/api/v1/nights", terms, "application/json").json()["id"]
        self.path = f"/api/v1/nights/{self.id}"
        self.players = [self.join(name) for name in names]

    def post(self, who, action, **body):
        return who.client.post(f"{self.path}/{action}", body, "application/json")

    def join(self, name, who=None):
        who = who or Browser()
        joined = self.post(who, "join", name=name)
        assert joined.status_code == 200, joined.json()
        who.member_id = joined.json()["you"]["id"]
        return who

    def look(self):
        return self.post(self.maker, "start").json()  # Once it is on, this changes nothing.

    def wait(self, seconds=0):
        self.pass_days(seconds=seconds)
        tasks.sweep()
        for duel in Duel.objects.filter(verified=None):
            run_machine(duel.id)
            tasks.verify_duel(str(duel.id))
        advance_nights()
        end_abandoned_nights()
        return self.look()

    def begin(self):
        self.look()
        return self.wait(10)

    def enter(self, who, moves=0, *, leaves=False):
        entered = who.send(f"{self.path}/play")
        assert entered.status_code == 200, entered.json()
        if moves:
            who.climb(moves)
        if leaves:
            who.post("resign")

    def play_heat(self, *moves):
        for who, count in zip(self.players, moves, strict=True):
            self.enter(who, count, leaves=True)
        return self.wait()
