"""`serve` on the database of release 0.2.0, at the moment when that release stopped."""

from datetime import UTC, datetime
from unittest.mock import ANY

from tests.site import wait_for
from tests.upgrades.upgrading import WAYS, assert_same_answers, upgraded

ME = "/api/v1/me"
RATINGS = "/api/v1/leaderboards/ratings"
SEASON = "/api/v1/leaderboards/season?server=1"


def by_name(rows, field):
    return {row["name"]: row[field] for row in rows}


def ratings(callers):
    return callers.get("nobody", RATINGS).json()["rows"]


def old_answer(callers, who, path):
    [answer] = [old for *asked, old in callers.old["answers"] if asked == [who, path]]
    return answer


def as_changed_on_purpose(callers, who, path, old):
    """Ada lost to a hidden player, and Bo to a banned one. Both now have the points that she had,
    and are as sure as he was. Cy's open run has gone to the engine, which moves ranks."""
    if path == "/deck":
        return {name: old[name] for name in ("cards", "due")}
    if who == "cy" and path.startswith(("/api/v1/me", callers.path_of("open run"))):
        return old if "/moves" in path else ANY
    if isinstance(old, dict) and (old.get("rating") or {}).get("provisional"):
        old = old | {"rank": None}
    if isinstance(old, dict) and old.get("pairing") == "live":
        return old | {"pairing": "earlier"}
    ada, bo = (old_answer(callers, name, "/api/v1/me") for name in ("ada", "bo"))
    points = ada["rating"]["value"]
    sureness = {name: bo["rating"][name] for name in ("deviation", "duels")}
    if path == ME and who in ("ada", "bo"):
        old = old | {"rating": old["rating"] | sureness | {"value": points}}
    if path == RATINGS:
        rows = {row["name"]: row | {"rank": ANY} for row in old["rows"]} | {"Cy": ANY}
        rows |= {name: rows[name] | sureness | {"rating": points} for name in ("Ada", "Bo")}
        return old | {"rows": [rows[row["name"]] for row in ratings(callers)]}
    return old | {"rank": ANY} if path == ME and who in ("ada", "bo", "di") else old


def wait_for_refunds(callers):
    wait_for(lambda: by_name(ratings(callers), "rating")["Bo"] == 1500, what="Bo's refund")
    wait_for(lambda: by_name(ratings(callers), "duels")["Ada"] == 15, what="Ada's lost duel")


def assert_the_open_run_went_to_the_engine(callers):
    duel = callers.verified("cy", callers.path_of("open run"))
    assert (duel["pairing"], duel["verdict"]["kind"], duel["rated"]) == ("engine", "lost", True)
    assert duel["verdict"]["text"] in callers.get("cy", "/").text
    before, after = (
        me["rating"] for me in (old_answer(callers, "cy", ME), callers.get("cy", ME).json())
    )
    assert (after["duels"], after["value"] < before["value"]) == (before["duels"] + 1, True)


ALLOW_THE_HELD = """from arcade.flows import places
for finish in Finish.objects.awaiting_host(): places.judge(finish, allowed=True)"""


def assert_the_night_plays_to_its_podium(site, callers):
    night = callers.old["night"]
    board = callers.post("bo", f"{night}/play")
    assert (board["status"], board["you"]["round"]) == ("active", 60)
    callers.play_out("bo", board["id"])
    late = callers.post("cy", f"{night}/play")
    callers.post("cy", f"/api/v1/duels/{late['id']}/moves", round=0, directions=WAYS * 6)
    callers.post("cy", f"/api/v1/duels/{late['id']}/resign")
    wait_for(lambda: callers.get("ada", night).json()["phase"] == "over", what="the podium")
    # Bo's moves, before the upgrade and since, came far too fast for a hand.
    assert "It is held" in callers.get("bo", f"/api/v1/duels/{board['id']}").text
    site.run("shell", "-c", ALLOW_THE_HELD, check=True)
    players = callers.post("bo", f"{night}/join")["players"]  # Whose scene is drawn afresh.
    assert by_name(players, "points") == {"Ada": 3 + 1, "Bo": 2 + 3, "Cy": 1 + 2}
    for name in ("ada's second heat", "bo's second heat"):
        assert callers.verified("nobody", callers.path_of(name))["verified"]


def assert_the_deck_takes_a_try(callers):
    card, due = callers.old["card"], old_answer(callers, "ada", "/deck")["due"]
    tried = callers.post("ada", f"/api/v1/deck/{card['id']}/tries", direction=card["direction"])
    assert tried["mended"]
    assert f'"due": {due - 1}' in callers.get("ada", "/deck").text


def assert_the_peaks_begin_tomorrow(site, callers):
    assert callers.get("ada", callers.old["night"]).json()["goals"] == [8192, 8192]
    assert callers.post("bo", "/api/v1/duels", daily="today")["goal"] == 8192
    today = datetime.fromtimestamp(site.clock.stat().st_mtime, UTC)
    site.pass_time((7 - today.weekday()) * 86_400)
    assert callers.post("ada", "/api/v1/duels", daily="today")["goal"] == 1024


def test_the_site_goes_on(tmp_path, new_database):
    with upgraded("0.2.0", tmp_path, new_database()) as (site, callers):
        wait_for_refunds(callers)
        assert_the_open_run_went_to_the_engine(callers)
        assert_same_answers(callers, as_changed_on_purpose)
        assert_the_night_plays_to_its_podium(site, callers)
        season = callers.get("ada", SEASON).json()["rows"]
        assert by_name(season, "points") == {"Ada": 10 + 16, "Bo": 20, "Cy": 8 + 12}
        assert_the_deck_takes_a_try(callers)
        for who in ("guest", "agent"):
            assert callers.post(who, "/api/v1/duels")["status"] == "active"
        assert_the_peaks_begin_tomorrow(site, callers)
