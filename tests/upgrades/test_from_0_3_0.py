"""`serve` on the database of release 0.3.0, with every kind of measure in force.

It is asked only by HTTP, so that it holds whatever the models become. A contest whose title
begins with a letter has players of its own, with that initial: see `make.py`.
"""

from datetime import UTC, datetime
from unittest.mock import ANY

from tests.leaderboards.servers import plain, said
from tests.site import wait_for
from tests.standins.discord import DiscordStandIn
from tests.upgrades.answers import places_on
from tests.upgrades.upgrading import assert_same_answers, upgraded

# What server 1 shows of each contest: its board or podium, and its points in March's season.
CONTESTS = {
    "a: winner erased": ("1 Ada, 2 Al", {"Ada": 8, "Al": 6}),
    "b: winner of two erased": ("1 Bo 1", {"Bo": 16}),
    "c: middle of three erased": ("1 Cal 3, 2 Cy 1", {"Cal": 20, "Cy": 12}),
    "d: winner banned": ("1 Di, 2 Dov", {"Di": 10, "Dov": 8}),
    "e: hidden over midnight": ("1 Ed, 2 Eli", {"Ed": 10, "Eli": 8}),
    "f: excluded in mid-heat": ("1 Fay 3, 2 Fin 2, 3 Flo 1", {"Fay": 20, "Fin": 16, "Flo": 12}),
    "g: troll excluded": ("1 Gil 5, 2 Gia 4", {"Gil": 20, "Gia": 16}),
    "h: member after midnight": ("1 Hana, 2 Hugo", {"Hana": 10, "Hugo": 8}),
    "struck by a moderator, and by staff": ("1 Sam", {"Sam": 10}),
}
# Those whose row above is not what 0.3.0 answered. All else must be as it was.
CORRECTED = {title for title in CONTESTS if title[:2] in ("d:", "f:", "g:", "h:")}

MARCH = "/api/v1/leaderboards/season?server=1&day=2025-03-01"
COUNT_THE_DAY = "from leaderboards.seasons import tasks; tasks.count_ended_days()"  # Or wait 30 s.
FINISH_THE_RECOUNT = "from leaderboards.seasons import counting; counting.catch_up(60)"
UNHIDE_EVE_AND_HIDE_ADA = """
HiddenPlayer.objects.get(player__name="Eve").delete()
HiddenPlayer.objects.create(player=Player.objects.get(name="Ada"), reason="A test")
"""


def path_of(callers, title):
    return callers.old["nights"].get(title) or f"/daily/{callers.old['days'][title]}?server=1"


def as_changed_on_purpose(callers, who, path, old):
    if path in {MARCH, *(path_of(callers, title) for title in CORRECTED)}:
        return ANY
    if path.startswith("/api/v1/nights/"):
        return {name: old[name] for name in old if name != "now"}
    if path == callers.path_of("race of the recording"):  # Jon shares no server with Ivy.
        unnamed = old["opponent"] | {"name": "Rated 1700", "profile": None}
        return old | {"opponent": unnamed, "verdict": old["verdict"] | {"text": ANY}}
    if path == callers.path_of("open challenge"):
        return old | {"opponent": old["opponent"] | {"profile": ANY}}
    return old


def places_in(callers, title):
    response = callers.get("Mo", path_of(callers, title))
    if title in callers.old["days"]:
        return ", ".join(places_on(response.text))
    return ", ".join("{rank} {name} {points}".format(**row) for row in response.json()["players"])


def season_of(callers):
    return {row["name"]: row["points"] for row in callers.get("Mo", MARCH).json()["rows"]}


def assert_places_and_points(site, callers):
    site.run("shell", "-c", FINISH_THE_RECOUNT, check=True)
    shown = {title: places_in(callers, title) for title in CONTESTS}
    assert shown == {title: places for title, (places, _) in CONTESTS.items()}
    assert season_of(callers) == {name: won[name] for _, won in CONTESTS.values() for name in won}


def assert_older_contests_follow_new_measures(site, callers):
    before = season_of(callers)
    site.run("shell", "-c", UNHIDE_EVE_AND_HIDE_ADA, check=True)
    site.run("shell", "-c", FINISH_THE_RECOUNT, check=True)
    del before["Ada"]  # Al moves up behind the winner, whose row 0.3.0 deleted.
    assert season_of(callers) == before | {"Eve": 10, "Ed": 8, "Eli": 6, "Al": 8}


def assert_the_measures_hold(site, callers, discord):
    assert "Gus" in callers.get("Mo", "/servers/1/mod").text
    assert "Uma" in callers.get("Mo", "/servers/2/mod").text.partition('id="doubted"')[2]
    assert "Jon" in callers.get("Ivy", "/players/me").text.partition("Blocked from")[2]
    rematch = callers.send("Jon", f"{callers.path_of('challenge')}/rematch")
    assert "not taking challenges" in rematch.text
    erased = {"id": callers.old["discord_ids"]["Zed"], "username": "Zed"}
    command = discord.command("2048-top", erased, guild_id="2", channel_id="20")
    assert "banned" in said(discord.interact(site, command))


def assert_today_is_counted_and_posted(site, callers, discord):
    site.pass_time(86_400)
    site.run("shell", "-c", COUNT_THE_DAY, check=True)
    [post] = wait_for(lambda: discord.messages[len(callers.old["posts"]) :], what="the post")
    assert "🥇 Quin" in plain(post["content"])
    season = callers.get("Mo", "/api/v1/leaderboards/season?server=2").json()["rows"]
    assert {row["name"]: row["points"] for row in season} == {"Pam": 18, "Quin": 16, "Sam": 8}


def assert_the_weekly_night_repeats(callers, discord):
    night = callers.post("Mo", f"{callers.old['nights']['weekly']}/end")  # As its maker.
    assert night["phase"] == "over"
    next_week = f"<t:{datetime(2025, 4, 11, 18, tzinfo=UTC).timestamp():.0f}:"
    wait_for(lambda: next_week in discord.messages[-1]["content"], what="the invitation")


def test_the_site_goes_on(tmp_path, new_database):
    with (
        DiscordStandIn() as discord,
        upgraded("0.3.0", tmp_path, new_database() | discord.env, discord) as (site, callers),
    ):
        assert_places_and_points(site, callers)
        assert_same_answers(callers, as_changed_on_purpose)
        assert_the_measures_hold(site, callers, discord)
        assert_older_contests_follow_new_measures(site, callers)
        assert_today_is_counted_and_posted(site, callers, discord)
        assert_the_weekly_night_repeats(callers, discord)
