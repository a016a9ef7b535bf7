"""Nobody sees a spawn beyond their horizon, by any route.

The property is that a move beyond a viewer's horizon changes nothing that they can fetch, byte
for byte. That holds whatever form a leak might take, and covers each route that names a duel.
"""

import json
import random
import re
import uuid

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone
from django.utils.timesince import timeuntil

from duels.game.rules import spawns
from duels.game.rules.board import Direction, legal_moves, play
from duels.models import Duel
from leaderboards.ratings.pairing.actions import DIRECTIONS
from leaderboards.ratings.pairing.models import Recording
from tests.arcade.test_visibility import ARGUMENT, addresses, routes, takes_only_posts
from tests.discord import flows
from tests.duels.players import Browser, is_playing, person, run_machine, short_lived_move
from tests.duels.remote import Remote, hear, send
from tests.leaderboards.rated import record
from tests.replies import unpacked_body
from tests.standins.discord import ADA, CHANNEL, GUILD

pytestmark = pytest.mark.django_db

ROUTES = [
    "/" + route
    for _, route, _, _ in extract_views_from_urlpatterns(get_resolver().url_patterns)
    if "duel_id>" in route
]


def allowed_rounds(duel_id, seat):
    """The rule, restated from the design rather than taken from `duels.viewing.secrecy`."""
    match = Duel.objects.get(pk=duel_id).match
    people = [0, 1] if match.has_two_players else [0]
    watched = people if seat is None else [seat]
    return min((match.seats[n].board.round for n in watched if match.is_playing(n)), default=9999)


def paths_for(duel, horizon):
    paths = {"/", "/watch", f"/players/{duel.player_in(0).pk}"}
    for route in ROUTES:
        with_id = re.sub(r"<\w*:?duel_id>", str(duel.id), route)
        for round_ in (horizon, horizon + 1):
            paths.add(re.sub(r"<[^>]+>", str(round_), with_id) + f"?seat=1&round={round_}")
        paths.add(re.sub(r"<[^>]+>", "0", with_id))
    return sorted(paths)


def status_in_play(path, seat):
    """Of a shared duel's address. Were any status taken, a broken route would equal itself."""
    path = path.partition("?")[0]
    own = {"achievements": 409, "night": 404, "field": 404}
    refused = {"board": 404} | (dict.fromkeys(own, 403) if seat is None else own)
    return 405 if takes_only_posts(path) else refused.get(path.rpartition("/")[2], 200)


def fetch(client, path, status=200):
    response = client.get(path)
    assert response.status_code == status, path
    body = re.sub(rb'"(puzzle|token)": "[^"]*"', b"", unpacked_body(response))
    # Puzzles, tokens and clocks differ from one request to the next, whatever the duel does.
    return re.sub(rb'csrfmiddlewaretoken" value="\w+|left_ms": ?\d+', b"", body)


@pytest.fixture
def nothing_kept(settings, monkeypatch):
    monkeypatch.setattr("arcade.site.watch.FRESH_SECONDS", 0)  # A kept card would hide a leak.
    monkeypatch.setattr("duels.viewing.presence.FRESH_SECONDS", 3600)  # Nobody fades in mid-test.
    settings.ARCADE_RATE_LIMITS = False
    began = timezone.now()
    monkeypatch.setattr(  # It would read the clock, whose minute may turn between two looks.
        "duels.templatetags.duel_words.timeuntil", lambda moment, now: timeuntil(moment, began)
    )


@pytest.mark.once
@pytest.mark.usefixtures("nothing_kept")
@pytest.mark.parametrize(("seed", "format_"), [(0, "classic"), (1, "summit")])
@pytest.mark.parametrize("opponent", ["friend", "engine", "jev"])
def test_a_move_beyond_the_horizon_changes_nothing_that_a_viewer_can_fetch(
    opponent, seed, format_, jev
):
    chance = random.Random(seed)
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    duel_id = ada.start(opponent, level="easy", format=format_)["id"]
    ada.post("share")
    viewers = {0: ada.client, None: Client()}  # The spectator may be Ada's own signed-out tab.
    steps = [
        lambda: ada.look() and ada.climb(chance.choice([1, 3, 9])),
        lambda: run_machine(duel_id),
    ]
    if opponent == "friend":
        bo.join(ada.duel)
        viewers[1] = bo.client
        steps[1] = lambda: bo.look() and bo.climb(chance.choice([1, 3, 9]))

    def everything(seat):
        duel, horizon = Duel.objects.get(), allowed_rounds(duel_id, seat)
        client, paths = viewers[seat], paths_for(duel, horizon)
        return horizon, {path: fetch(client, path, status_in_play(path, seat)) for path in paths}

    def rounds():
        return [seat.board.round for seat in Duel.objects.get().match.seats]

    for seat in viewers:
        everything(seat)  # A player's first visit marks them as present.
    hidden_steps, after = 0, {}
    for mover in [1, *chance.choices([0, 1], k=9)]:
        rounds_before = rounds()
        behind = [
            seat
            for seat in viewers
            if seat != mover and allowed_rounds(duel_id, seat) <= rounds_before[mover]
        ]
        before, after = {seat: after.get(seat) or everything(seat) for seat in behind}, {}
        steps[mover]()
        for seat, client in viewers.items():
            horizon = allowed_rounds(duel_id, seat)
            seen = client.get(ada.path).json()
            assert max(seen["you"]["round"], seen["opponent"]["round"]) <= horizon
            bundle = json.loads(fetch(client, f"{ada.path}/bundle"))
            assert all(event["data"].get("round", -1) < horizon for event in bundle["events"])
            assert bundle["seed"] is seen["head"] is None
            if seat in behind and horizon == before[seat][0] and rounds() != rounds_before:
                hidden_steps += 1
                after[seat] = everything(seat)
                assert after[seat] == before[seat]
    assert hidden_steps


def whole_site(duel):
    """Every address that may speak of the duel, or of its first player."""
    arguments = {
        **dict.fromkeys(["duel_id", "id"], (duel.id,)),
        "player_id": [duel.player_in(0).pk],
        "kind": ["duels", "server"],
        "discord_id": [GUILD, CHANNEL],
    }
    paths = {
        path
        for route in routes(get_resolver())
        if set(ARGUMENT.findall(route)) <= arguments.keys()
        and not route.startswith(("/games/", "/accounts/", "/healthz", "/api/v1/openapi"))
        for path in addresses(route, arguments)
        if not path.startswith(("/api/v1/server/", "/api/v1/leaderboards/duels/"))  # Wrong kinds.
    }
    return sorted(paths | {"/admin/duels/duel/", f"/admin/duels/duel/{duel.id}/change/"})


QUERIES = {"lab": "?seat=0&round=0", "season": f"?server={GUILD}"}
# For the rival, a stranger and staff. Any other address that is not the duel's gives 200.
STATUSES = {
    "/solo/review": (404, 404, 404),
    **dict.fromkeys(["/api/v1/duels", "/api/v1/me"], (200, 401, 200)),
    **dict.fromkeys(["/players/me/data", "/players/me/delete"], (200, 403, 200)),
    "/players/me": (200, 404, 200),
    "/metrics": (403, 403, 200),
    "/analysis": (403, 200, 200),
    **dict.fromkeys(["/api/v1/analysis", "/analysis/picture.png"], (422, 422, 422)),
    "/api/v1/activity/night": (401, 401, 401),
    "/discord/launch": (410, 410, 410),
    "/discord/open": (403, 302, 302),
    "/players/me/block": (405, 405, 405),
    **{f"/servers/{key}/mod": (403, 302, 403) for key in (GUILD, CHANNEL)},
    **dict.fromkeys(["/api/v1/agents", "/api/v1/nights", "/players/me/practice"], (405, 405, 405)),
    **dict.fromkeys(["/discord/interactions", "/mcp"], (405, 405, 405)),
    **dict.fromkeys([f"/servers/{GUILD}", "/api/v1/leaderboards/season"], (404, 404, 200)),
    f"/api/v1/leaderboards/server/{GUILD}": (404, 404, 200),
    f"/api/v1/leaderboards/server/{CHANNEL}": (404, 404, 200),
    f"/servers/{CHANNEL}": (404, 404, 404),
}


def status_beside_a_race(path, who, run, race):
    if takes_only_posts(path):
        return 405
    if path.startswith("/admin/"):
        return 200 if who == "staff" else 302
    if str(run.id) not in path and str(race.id) not in path:
        return STATUSES.get(path, (200, 200, 200))[["rival", "stranger", "staff"].index(who)]
    if who != "rival" or str(run.id) in path or "/jobs/" in path:
        return 404
    refused = dict.fromkeys(["achievements", "coach", "verse"], 409)
    refused |= dict.fromkeys(["board", "night", "field", "lab", "picture.png"], 404)
    return refused.get(path.rpartition("/")[2], 200)


@pytest.mark.usefixtures("nothing_kept")
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.once
def test_how_a_recording_goes_on_changes_nothing_that_its_racer_can_fetch(
    seed, pass_days, discord, admin_client, monkeypatch
):
    """The same race in two worlds, in which the recording parts ways beyond the racer's horizon:
    to the summit in one, and to a blocked board in the other."""
    ada, bo = Browser(person("Ada", ADA["id"])), Browser(person("Bo"))
    ada.client.get(flows.launch_link(discord))
    viewers = {"rival": bo.client, "stranger": Client(), "staff": admin_client}
    horizon = random.Random(seed).randrange(1, 40)
    record(ada)
    run = Duel.objects.get()
    bo.client.get("/daily")  # Which draws the day's seed.
    monkeypatch.setattr("duels.actions.starting.uuid4", lambda: uuid.UUID(int=1))

    def everything(directions):
        with transaction.atomic():
            Recording.objects.update(directions=directions)
            bo.start("anyone")
            assert bo.climb(horizon, "harder")["opponent"]["round"] == horizon
            race = Duel.objects.get(pk=bo.duel["id"])
            pages = {
                (who, path): fetch(
                    viewers[who],
                    path + QUERIES.get(path.rpartition("/")[2], ""),
                    status_beside_a_race(path, who, run, race),
                )
                for who in viewers
                for path in {*whole_site(race), *whole_site(run)}
                if who != "staff" or str(run.id) not in path  # Staff may audit an ended duel.
            }
            transaction.set_rollback(True)
        cache.clear()
        return race.match.status_of(1), pages

    to_the_summit = Recording.objects.get().directions
    board, to_a_block = run.format.starting_board(run.seed), ""
    while legal := legal_moves(board.cells):
        way = legal[board.round % len(legal)]
        way = DIRECTIONS[to_the_summit[board.round]] if board.round < horizon else way
        board, _ = play(board, way, spawns.after_move(run.seed, board.round))
        to_a_block += way[0]

    everything(to_the_summit)  # A first visit sets cookies.
    (ending, before), (other_ending, after) = everything(to_the_summit), everything(to_a_block)
    assert (ending, other_ending) == ("summit", "blocked")
    assert [where for where in before if before[where] != after[where]] == []
    assert not any(run.seed.hex().encode() in page for page in after.values())


@pytest.mark.django_db(transaction=True)
def test_no_socket_of_a_player_tells_of_the_end_of_a_board_that_is_ahead(site):
    ada, bo = Remote(site), Remote(site)
    bo.join(ada.start("friend"))
    with bo.connect() as socket, bo.open("/ws/home") as home:
        hear(socket)
        while is_playing(ada.look()):
            ada.post("moves", round=ada.duel["you"]["round"], directions=list(Direction) * 64)
        send(socket, type="ping")
        seen = hear(socket)
        assert (seen["opponent"]["status"], seen["verdict"]["text"]) == ("playing", "Your move.")
        send(home, type="ping")
        assert hear(home) == {"type": "pong"}
        bo.post("resign")
        assert hear(home) == {"type": "changed"}


@pytest.mark.django_db(transaction=True)
def test_no_socket_message_runs_ahead_of_its_viewer(site):
    chance, heard_by = random.Random(1), set()
    ada, bo = Remote(site), Remote(site)
    bo.join(ada.start("friend"))
    ada.post("share")
    with ada.connect() as adas, bo.connect() as bos, Remote(site).connect(ada.duel) as watchers:
        sockets = {0: adas, 1: bos, None: watchers}
        for _ in range(40):
            mover = chance.choice([0, 1])
            player = [ada, bo][mover]
            for _ in range(chance.choice([1, 2, 7])):
                if is_playing(duel := player.look()):
                    player.post(
                        "moves", round=duel["you"]["round"], direction=short_lived_move(duel)
                    )
            for seat, socket in sockets.items():
                horizon = allowed_rounds(ada.duel["id"], seat)
                send(socket, type="end of what you have been told")
                while (message := hear(socket))["type"] == "snapshot":
                    assert max(message["you"]["round"], message["opponent"]["round"]) <= horizon
                    heard_by |= {seat} if message["opponent"]["round"] else set()
    assert heard_by == set(sockets)
