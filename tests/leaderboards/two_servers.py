"""Two servers that play and moderate through the site's own doors, beside the `Facts` of it."""

import re
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from datetime import date
from itertools import product

from django.core.cache import cache
from django.db import transaction
from django.test import TestCase
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.background import SCHEDULE, app
from arcade.discord.models import Channel, Exclusion, Post, Server
from arcade.operations import erasure
from duels import tasks
from duels.heats.models import Finish, Night
from duels.models import today
from tests.discord.flows import send
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening
from tests.leaderboards.reference import Contest, Entry, Facts, ranked
from tests.leaderboards.servers import MOD, plain
from tests.standins.discord import MANAGE_SERVER, holding

NORTH, SOUTH = SERVERS = ("71", "72")
NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")
USERS = {name: {"id": str(500 + number), "username": name} for number, name in enumerate(NAMES)}
TOO_FAST = 32  # Moves, if they come at once.
MEDALS = {"🥇": 1, "🥈": 2, "🥉": 3}


class TwoServers:
    """Ada, Bo and Cy are in the north, Bo, Cy and Di in the south, and Ed in neither."""

    def __init__(self, discord, pass_days):
        self.discord, self.pass_days = discord, pass_days
        pass_days((date(2027, 1, 30) - today()).days)
        app.loader.import_default_modules()
        self.facts, self.members, self.erased = Facts(), set(), set()
        self.night, self.heat, self.seats, self.exclusions, self.owed = None, 0, {}, {}, set()
        self.players = {name: person(name, user["id"]).pk for name, user in USERS.items()}
        self.mod = Browser(person("Mo", MOD["id"]))
        self.staff = Browser(Player.objects.create_superuser("staff")).client
        for server, names in zip(SERVERS, (NAMES[:3], NAMES[1:4]), strict=True):
            Channel.objects.create(
                id=server, server=Server.objects.create(id=server), approved=True
            )
            self.type(server, "2048-settings", posts=True)
            for name in names:
                self.join(name, server)

    @contextmanager
    def undone(self):
        """Afterwards the database, the clock, Discord and the facts are as they were."""
        mutable = {
            name: deepcopy(each)
            for name, each in vars(self).items()
            if isinstance(each, Facts | set | dict)
        }
        before, messages, now = (
            vars(self) | mutable,
            deepcopy(self.discord.messages),
            timezone.now(),
        )
        try:
            with transaction.atomic():
                yield
                transaction.set_rollback(True)
        finally:
            vars(self).update(before)
            self.discord.messages[:] = messages
            self.pass_days(seconds=(now - timezone.now()).total_seconds())

    def do(self, verb, *terms):
        with TestCase.captureOnCommitCallbacks(execute=True):
            getattr(self, verb)(*terms)

    def sweep(self, *words):
        for name in SCHEDULE:
            if any(word in name for word in words):
                app.tasks[name]()

    def type(self, server, command, user=MOD, **options):
        member = holding(MANAGE_SERVER if user == MOD else 0, user)
        here = {"guild_id": server, "channel_id": server, "member": member}
        return send(self.discord, self.discord.command(command, options=options, **here)).json()

    def player(self, name):
        return Player.objects.get(pk=self.players[name])

    def has(self, *measure):
        return measure in self.facts.measures

    def flip(self, *measure):
        """Whether it is now in force."""
        self.facts.measures ^= {measure}
        return self.has(*measure)

    def is_withheld(self, name):
        return self.has("hide", name) or self.has("ban", name)

    def can_play(self, name, server=None):
        return not (
            name in self.erased or self.has("ban", name) or self.has("exclude", name, server)
        )

    def may_enter(self, name, contest):
        heat = self.heat if contest.server else 0
        has = any(
            (each.player, each.contest, each.heat) == (name, contest, heat)
            for each in self.facts.entries
        )
        return self.can_play(name, contest.server) and not (
            has or self.has("remove", name, contest)
        )

    # What players do.

    def join(self, name, server):
        self.type(server, "2048-settings", USERS[name])
        self.members.add((name, server))
        self.note_members()

    def note_members(self):
        contests = {Contest(today()), self.night} - {None}
        self.facts.belonged |= {
            (name, each, server) for name, server in self.members for each in contests
        }

    def ask_for_no_name(self, name, server):
        self.type(server, "2048-settings", USERS[name], name_me=not self.flip("no name", name))

    def play(self, name, contest, moves):
        browser = Browser(self.player(name))
        browser.is_hasty = True
        if contest.server:
            self.evening.enter(browser)
        else:
            browser.start(daily="today")
        score = browser.climb(moves)["you"]["score"]
        browser.post("resign")
        tasks.verify_duel(browser.duel["id"])
        key, heat = (
            Finish.objects.get(duel=browser.duel["id"]).pk,
            self.heat if contest.server else 0,
        )
        self.facts.entries.append(Entry(key, name, contest, heat, score, moves == TOO_FAST))
        self.note_members()

    def play_counted(self, name, moves):
        browser = Browser(self.player(name))
        browser.is_hasty = True
        game = Contest(today(), id=browser.start_counted()["id"])
        score = browser.climb(moves, "easy")["you"]["score"]
        browser.post("resign")
        tasks.verify_duel(game.id)
        key = Finish.objects.get(duel=game.id).pk
        self.facts.entries.append(Entry(key, name, game, 0, score, moves == TOO_FAST))
        self.facts.belonged |= {(member, game, server) for member, server in self.members}

    def begin_night(self, server, names, heats=2):
        self.type(server, "2048-night", heats=heats, summit=True)
        made = Night.objects.get(ended_at=None).id
        self.night, self.heat, self.heats = Contest(today(), server, str(made)), 1, heats
        self.evening = Evening(self.pass_days, made=made, maker=self.mod)
        for name in names:
            self.seats[name, self.night] = self.evening.join(
                "", Browser(self.player(name))
            ).member_id
        self.evening.begin()

    def end_heat(self):
        self.evening.wait(31)
        self.facts.over.add((self.night, self.heat))
        if self.facts.night_points(self.night):
            self.owed.add((self.night.server, "night", self.night.id))
        if self.heat < self.heats:
            self.heat += 1
            self.evening.wait(20)
        else:
            self.facts.over.add(self.night)
            self.night = None

    def midnight(self):
        self.facts.over.add(daily := Contest(today()))
        self.owed |= {
            (each, "daily", str(daily.day)) for each in SERVERS if self.facts.board(daily, each)
        }
        self.pass_days(1)
        self.sweep("count_ended_days")

    def erase(self, name):
        erasure.erase(self.player(name), USERS[name]["id"], by="a test")
        self.erased.add(name)
        self.facts.entries = [
            each
            for each in self.facts.entries
            if not (each.player == name and each.contest.is_counted_game)
        ]

    # Each of these takes its measure or, if that is in force, undoes it.

    def hide(self, name):
        if self.flip("hide", name):
            sanctions.hide(self.player(name), "A test")
        else:
            sanctions.unhide(self.player(name))

    def ban(self, name):
        sanctions.ban(self.player(name), lifted=not self.flip("ban", name))

    def moderate(self, server, order):
        self.type(server, "2048-mod")
        page = self.mod.client.post(f"/servers/{server}/mod", {"act": order}, follow=True)
        assert not [str(each) for each in page.context["messages"] if each.tags != "success"]

    def exclude(self, name, server):
        if self.flip("exclude", name, server):
            self.moderate(server, f"exclude {self.players[name]}")
            self.exclusions[name, server] = Exclusion.objects.latest("pk").pk
        else:
            self.moderate(server, f"include {self.exclusions[name, server]}")

    def remove(self, name, night):
        """Once a night is over, only staff can."""
        seat, is_out = self.seats[name, night], self.flip("remove", name, night)
        if (is_out and night != self.night) or self.has("by staff", seat):
            self.flip("by staff", seat)
            order = {"action": "take_off" if is_out else "put_back", "_selected_action": seat}
            self.staff.post("/admin/heats/member/", order)
            return
        self.type(night.server, "2048-mod")
        path = f"/api/v1/nights/{night.id}/{'remove' if is_out else 'admit'}"
        assert self.mod.client.post(path, {"player": seat}, "application/json").status_code == 200

    def rule(self, verb, entry, server):
        if standing := [each for each in ("strike", "allow") if self.has(each, entry, server)]:
            verb = standing[0]
        self.moderate(server, f"{verb if self.flip(verb, entry, server) else 'unrule'} {entry.key}")

    def judge(self, verb, entry):
        self.flip(verb, entry)
        form = {
            "struck_because": "A test" * self.has("strike", entry),
            "allowed": self.has("allow", entry),
        }
        assert self.staff.post(f"/admin/heats/finish/{entry.key}/change/", form).status_code == 302

    # What the site then shows.

    def named(self, places):
        return Counter(
            (rank, "A deleted player" if name in self.erased else name, worth)
            for name, (rank, worth) in places.items()
        )

    def check(self):
        self.sweep("recount")
        cache.clear()
        get, contests = self.mod.client.get, {entry.contest for entry in self.facts.entries}
        if counted := {contest for contest in contests if contest.is_counted_game}:
            self.check_high_scores()
        contests -= counted
        for contest in contests:
            if contest.server:
                rows = get(f"/api/v1/nights/{contest.id}?away=true").json()["players"]
                shown = Counter(
                    (row["rank"], row["name"], row["points"]) for row in rows if row["points"]
                )
                assert shown == self.named(ranked(self.facts.night_points(contest))), contest
                continue
            rows = get(f"/api/v1/leaderboards/daily?day={contest.day}").json()["rows"]
            shown = Counter((row["rank"], row["name"], row["score"]) for row in rows)
            assert shown == self.named(self.facts.board(contest, None)), contest
            for server in SERVERS:
                rows = get(f"/daily/{contest.day}?server={server}").context["board"].rows
                shown = Counter((row.rank, row.finish.name, row.finish.score) for row in rows)
                assert shown == self.named(self.facts.board(contest, server)), (contest, server)
        for server in SERVERS:
            for month in {contest.day.replace(day=1) for contest in contests}:
                rows = get(f"/api/v1/leaderboards/season?server={server}&day={month}").json()[
                    "rows"
                ]
                shown = Counter((row["rank"], row["name"], row["points"]) for row in rows)
                assert shown == self.named(self.facts.season(server, month.month)), (server, month)
        self.check_posts({contest.id: contest for contest in contests})

    def check_high_scores(self):
        for server, month in product((None, *SERVERS), (None, today().month)):
            scope, period = f"server/{server}" if server else "world", "month" if month else "all"
            page = self.mod.client.get(
                f"/api/v1/leaderboards/endless?scope={scope}&period={period}"
            )
            shown = Counter((row["rank"], row["name"], row["score"]) for row in page.json()["rows"])
            assert shown == self.named(self.facts.high_scores(server, month)), (scope, period)

    def check_posts(self, nights):
        while Post.objects.filter(due_at__lte=timezone.now()).exists():
            self.sweep("send_posts")
        texts = {message["id"]: plain(message["content"]) for message in self.discord.messages}
        posts = Post.objects.exclude(message_id="")
        assert self.owed <= set(posts.values_list("server", "kind", "subject"))
        for post in posts:
            lines = re.findall(r"^(` ?\d+`|\S) (.*): ([\d,]+) point", texts[post.message_id], re.M)
            shown = Counter(
                (MEDALS.get(mark) or int(mark.strip("`")), name, int(worth.replace(",", "")))
                for mark, name, worth in lines
            )
            assert shown == Counter(self.lines_of(post, nights.get(post.subject))), post

    def lines_of(self, post, night):
        server, facts = post.server_id, self.facts
        if night:
            places = ranked(facts.night_points(night))
        elif post.kind == "daily":
            places = facts.board(Contest(date.fromisoformat(post.subject)), server)
        else:
            day = date.fromisoformat(post.subject)
            places = facts.season(server, day.month, day if post.kind == "leader" else date.max)
        for name, (rank, worth) in places.items():
            if night and (name, night, server) not in facts.belonged:
                yield rank, "A visitor", worth
            elif night or rank <= 3:
                shown = "A member" if self.has("no name", name) else name
                yield rank, "A deleted player" if name in self.erased else shown, worth
