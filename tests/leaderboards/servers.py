"""A Discord server whose members press its buttons, on a clock that the test moves."""

from datetime import date

from django.utils import timezone

from arcade.discord import posting
from arcade.discord.models import Server
from duels.heats.models import Night
from leaderboards.seasons import actions
from leaderboards.seasons.table import table
from tests.discord.flows import send
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening
from tests.standins.discord import ADA, BO, GUILD, MANAGE_EVENTS, buttons_in, holding

CY = {"id": "1234567890123456791", "username": "Cy"}
MOD = {"id": "1234567890123456792", "username": "Mo"}
PAGE = f"/servers/{GUILD}/mod"


def plain(text):
    return text.translate({0x2068: None, 0x2069: None, ord("\\"): None})


def said(answer):
    return plain(answer["data"]["content"])


class Community:
    def __init__(self, discord, pass_days, on=date(2027, 1, 20)):
        self.discord, self.pass_days = discord, pass_days
        pass_days((on - timezone.now().date()).days)
        self.send(discord.as_manager(posts=True, time_zone="berlin"))
        self.users = {"Ada": ADA, "bo": BO, "Cy": CY, "Mo": MOD}
        self.ada, self.bo, self.cy, self.mod = (
            Browser(person(name, user["id"])) for name, user in self.users.items()
        )

    def send(self, interaction):
        return send(self.discord, interaction).json()

    def type(self, name, user=ADA, **options):
        member = holding(MANAGE_EVENTS if user == MOD else 0, user)
        return self.send(self.discord.command(name, options=options, member=member))

    def press(self, message, user, number=0):
        return self.send(self.discord.press(buttons_in(message)[number], user))

    def enlist(self):
        for user in (ADA, BO, CY):
            self.type("2048-top", user)

    def night(self, *players, by=ADA, **options):
        """Made by a command, and joined by its button."""
        invitation = self.type("2048-night", by, **{"heats": 1, "summit": True} | options)
        for each in players:
            self.press(invitation, self.users[each.player.name])
        return self.attend(*players, run_by=self.mod if by == MOD else self.ada)

    def attend(self, *players, run_by):
        night = Night.objects.filter(ended_at=None).latest("planned_at")
        evening = Evening(self.pass_days, made=night.id, maker=run_by)
        evening.players = players
        return evening

    def moderate(self, order):
        self.type("2048-mod", MOD)
        page = self.mod.client.post(PAGE, {"act": order}, follow=True)
        return [str(message) for message in page.context["messages"]]

    def play_daily(self, *in_order):
        for place, player in enumerate(in_order):
            player.start(daily="today")
            player.climb(45 - 15 * place)
            player.post("resign")
            player.finish()

    def next_day(self):
        self.pass_days(1)
        actions.count_ended_days()

    def posts(self):
        for _ in range(6):
            posting.send_due()
        return [plain(message["content"]) for message in self.discord.messages]

    def points(self, month=date(2027, 1, 1)):
        lines = table(Server.objects.get(pk=GUILD), month)
        return [(line.player.name, line.points) for line in lines]
