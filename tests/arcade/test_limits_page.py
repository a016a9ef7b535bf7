"""docs/limits.md states the code's own values: every figure of every row, and every rate limit."""

import pkgutil
import re
from datetime import timedelta
from functools import reduce
from importlib import import_module

import pytest

from arcade.base.limits import Limit
from tests.site import ROOT

DAY = 24 * 3600
UNITS = {
    **dict.fromkeys(["KB", "KiB"], 2**10),
    **dict.fromkeys(["MB", "MiB"], 2**20),
    **{"million": 10**6, "%": 0.01, "second": 1, "minute": 60, "hour": 3600, "day": DAY},
}
FIGURE = re.compile(
    rf"(\d[\d,]*) ?(?:({'|'.join(UNITS)})s?(?!\w))?|\ban? (second|minute|hour|day)\b"
)

SETTINGS = "arcade.settings"
AGENTS = "arcade.accounts.agents"
PLANNING = "duels.heats.planning"
REVIEW = "duels.review"
WORLD = "blocks.world.limits"


def values(module, *names):
    return [reduce(getattr, name.split("."), import_module(module)) for name in names]


def value(module, name):
    return values(module, name)[0]


def literal(path, before):
    return int(re.search(re.escape(before) + r"([\d_]+)", (ROOT / path).read_text())[1])


def shared(*same):
    [only] = set(same)
    return only


# For each row, what its figures stand for, in order. A plain number is no setting of ours.
ROWS = {
    "A request": [
        *values(SETTINGS, "MAX_REQUEST_BYTES", "DATA_UPLOAD_MAX_MEMORY_SIZE", "MAX_HEADER_BYTES"),
        timedelta(seconds=value("arcade.operations.server", "QUIET_SECONDS")),
    ],
    "Requests at one time": [
        *values(
            "arcade.base.waiting", "MOST_AT_ONCE", "MOST_OF_AN_ADDRESS", "LONGEST_WAIT_SECONDS"
        ),
        503,
    ],
    "A websocket's incoming messages": [
        *[value(SETTINGS, "MAX_SOCKET_MESSAGE_BYTES"), 1009],
        *[value(SETTINGS, "MAX_SOCKET_MESSAGES_A_SECOND"), timedelta(seconds=1)],
        1008,
    ],
    "A websocket's unread messages": values(SETTINGS, "MAX_SOCKET_UNREAD_BYTES"),
    "Open websockets": values(SETTINGS, "MAX_SOCKETS_AN_ADDRESS"),
    "Failed admin logins": [
        value(SETTINGS, "AXES_FAILURE_LIMIT"),
        timedelta(hours=value(SETTINGS, "AXES_COOLOFF_TIME")),
    ],
    "Sign-ins inside Discord": [
        *values("arcade.site.activity", "SIGN_INS"),
        *values("arcade.discord.activity", "LAUNCHES"),
    ],
    "New guests": values("arcade.accounts.guests", "NEW_GUESTS"),
    "New duels": [
        *values("duels.actions.starting", "NEW_DUELS", "DAYS_DUELS", "MOST_UNFINISHED"),
        value("duels.actions.starting", "PUT_ASIDE_AFTER"),
        409,
    ],
    "A counted game": values("duels.game.rules.formats", "MOST_MOVES", "FULL_LENGTH"),
    "A casual game": values("duels.casual.saving", "MOST_MOVES", "WORTH_KEEPING", "MOST_GAMES"),
    "Saving casual games": values("duels.casual.api", "REQUESTS", "SAVED_MOVES"),
    "A 2048verse replay": [
        *values("duels.game.rules.verse", "LARGEST_BYTES"),
        shared(
            *(value(m, "MOST_MOVES") for m in ("duels.game.rules.verse", "duels.casual.saving"))
        ),
        value("duels.records.importing", "MOST_KEPT"),
    ],
    "Opening and downloading 2048verse replays": values(
        "duels.records.api", "OPENINGS", "OPENED_MOVES", "DOWNLOADS"
    ),
    "Game nights": [
        *values(PLANNING, "NEW_NIGHTS", "MOST_PENDING", "MOST_PENDING_FOR_MODERATORS"),
        *values(PLANNING, "FURTHEST_AHEAD", "MOST_HEATS", "LONGEST_TITLE"),
        value("duels.heats.nights", "MOST_PLAYERS"),
        value(PLANNING, "MOST_FINALISTS"),
        value("duels.heats.nights", "LONGEST_NAME"),
    ],
    "A night's start time, typed in Discord": [
        value("arcade.base.times", "LONGEST"),
        *values("duels.heats.time_picker", "LASTS", "MOST_BUTTONS"),
    ],
    "Servers that add themselves": [
        *values("arcade.discord.admission", "NEW_SERVERS", "NEW_SERVERS_OF_ONE", "MOST_CHANNELS"),
        value(PLANNING, "MOST_PENDING_IN_A_GUEST_SERVER"),
    ],
    "Wrong codes for a night": values("duels.heats.views", "WRONG_CODES"),
    "Reports": values("duels.heats.reporting", "REPORTS", "LONGEST_REASON"),
    "Players whose challenges you block": values("arcade.accounts.blocking", "MOST_BLOCKED"),
    "Moves in one request": values("duels.schemas", "MOST_DIRECTIONS"),
    "Retry": values("duels.api", "RETRIES"),
    "Bundle and journal downloads": values("duels.api", "DOWNLOADS"),
    "Downloads of your own data": values("arcade.operations.own_account", "DATA_DOWNLOADS"),
    "Requests to Jev": [1 / value("duels.actions.budget", "PLAYER_SHARE")],
    "A person's name": values("arcade.discord.people", "LONGEST_NAME"),
    "Other lists": [
        value("arcade.site.watch", "MOST_LIVE"),
        value("arcade.site.watch", "MOST_CONSIDERED"),
        value("arcade.base.ranking", "PAGE_SIZE"),
        value("leaderboards.slash_commands", "ROWS"),
        value("duels.solo.views", "MOST_BOARDS"),
        value("blocks.world.looking", "LISTED_PLAYERS"),
        value("arcade.site.today", "MOST_CHALLENGES"),
        value("arcade.site.today", "MOST_DUELS"),
    ],
    "Past dailies": [timedelta(days=value("duels.heats.daily", "DAYS_BACK"))],
    "Days in the retention policy": values("arcade.operations.models", "MOST_DAYS"),
    "`loadtest`": values(
        "arcade.operations.management.commands.loadtest", "MOST_PLAYERS", "LONGEST_SECONDS"
    ),
    "A bundle, for `verify` and `export`": values(
        "duels.game.record.bundle",
        *(
            "LARGEST_BYTES",
            "WHOLE.values",
            "CHARACTERS_A_VALUE",
            "VALUES_A_MOVE",
            "MOST_EVENTS",
            "LARGEST_PART",
            "DEEPEST",
        ),
    ),
    "An imported bundle": [
        value(f"{REVIEW}.imports", "LARGEST_BYTES"),
        value(SETTINGS, "MAX_REQUEST_BYTES"),
        value(f"{REVIEW}.imports", "MOST_VALUES"),
        value(f"{REVIEW}.computing", "LARGEST_EVENT"),
    ],
    "Imports": [
        *values(f"{REVIEW}.api", "IMPORTS", "SITE_IMPORTS"),
        value(f"{REVIEW}.imports", "MOST_KEPT"),
        value(f"{REVIEW}.imports", "LIFETIME") + timedelta(minutes=15),  # Until the next sweep.
    ],
    "Export zips": values(f"{REVIEW}.api", "EXPORTS"),
    "The Verify button": values(f"{REVIEW}.api", "VERIFICATIONS"),
    "Imports, zips, verifications and downloads of your data": [
        *[value(f"{REVIEW}.jobs", "MOST_UNFINISHED"), 503],
        *values(f"{REVIEW}.jobs", "PATIENCE", "LIFETIME"),
    ],
    "Asking about a background job": values(f"{REVIEW}.api", "JOB_LOOKS"),
    "Requests for a replay, its decision lab or the coach": values(
        f"{REVIEW}.api", "LOOKS", "UNFINISHED_LOOKS"
    ),
    "The analysis board": [
        *values("duels.analysis.asking", "POSITIONS", "MOST_WAITING", "MOST_WAITING_OF_ONE"),
        503,
    ],
    "Link pictures": values(f"{REVIEW}.views", "PICTURES"),
    "Lists of your duels": values("arcade.flows.replies", "DUELS_A_PAGE", "LISTS"),
    "An agent's stated model or harness": values(f"{AGENTS}.models", "Claim.LONGEST"),
    "Your mistakes": [
        *values(f"{REVIEW}.deck", "MOST_CARDS", "MOST_FROM_A_GAME"),
        value(f"{REVIEW}.api", "DECK_TRIES"),
        value(f"{REVIEW}.climbs", "MOST_KEPT"),
    ],
    "Browser timing": [
        value(f"{REVIEW}.api", "Samples").model_json_schema()["properties"]["samples"]["maxItems"],
        value(f"{REVIEW}.api", "TIMING_REPORTS"),
    ],
    "`bench --keep`": values("duels.game.rules.formats", "FULL_LENGTH"),
    "Agent sign-ups": values(f"{AGENTS}.actions", "SIGN_UPS"),
    "Agent logins": values(f"{AGENTS}.actions", "LOGINS"),
    "Failed agent logins": values(f"{AGENTS}.actions", "FAILED_LOGINS", "FAILED_LOGINS_BY_ADDRESS"),
    "An agent's username and password": [
        [n for n in range(99) if value(f"{AGENTS}.actions", "USERNAME").fullmatch("a" * n)],
        value(f"{AGENTS}.actions", "PASSWORD_LENGTHS"),
    ],
    "Tokens": values(f"{AGENTS}.actions", "MOST_TOKENS"),
    "Avatar": [
        value(f"{AGENTS}.avatars", "MOST_BYTES"),
        value(SETTINGS, "DATA_UPLOAD_MAX_MEMORY_SIZE"),
        *[value(f"{AGENTS}.avatars", "MOST_PIXELS") ** 0.5] * 2,
    ],
    "A puzzle": values(f"{AGENTS}.puzzles", "LIFETIME"),
    "Game POSTs that need the check": values(f"{AGENTS}.check", "GAME_POSTS"),
    "An agent's game requests": values(
        f"{AGENTS}.pacing", "MOST_IN_FLIGHT", "BURST_SECONDS", "SHARE"
    ),
    "New solo games": values("duels.solo.actions", "NEW_GAMES", "GAMES_A_DAY"),
    "Solo moves": values("duels.solo.actions", "MOVES_A_DAY"),
    "Solo `act`": values("duels.solo.commands", "MOST_COMMANDS", "MOST_MOVES", "LONGEST_COMMAND"),
    "Solo review": values("duels.solo.commands", "LONGEST_REVIEW"),
    "A reply from TypeSafe": values("duels.machines.typesafe", "LARGEST_REPLY", "LONGEST_WAIT"),
    "`bench`": values(
        "duels.management.commands.bench", "MOST_SEEDS", "MOST_MOVES", "MOST_PARALLEL"
    ),
    "A Blocks World request": values(
        WORLD,
        *(
            "COMMANDS_PER_REQUEST",
            "COMMAND_LENGTH",
            "CHANGES_PER_REQUEST",
            "SURVEYS_PER_REQUEST",
            "CHATS_PER_REQUEST",
        ),
    ),
    "Blocks World, for an agent": values("blocks.allowances", "CHANGES", "CHAT", "GIFTS"),
    "`fill`, `clear`, `build`": values(WORLD, "BLOCKS_PER_COMMAND", "BOX_VOLUME"),
    "`map`, `scan`, `find`": values(
        WORLD,
        "MAX_MAP_RADIUS",
        "SCAN_LEVELS",
        "SCAN_SIDE",
        "SCAN_SIDE",
        "MAX_FIND_COUNT",
        "FIND_RANGE",
    ),
    "Blocks World chat line, sign, review": values(
        WORLD, "CHAT_LENGTH", "SIGN_LENGTH", "REVIEW_LENGTH"
    ),
    "An agent's signs, and the players it trusts": [
        shared(*values(WORLD, "SIGNS_PER_PLAYER", "TRUSTED_PER_PLAYER"))
    ],
    "Chat and notices in a Blocks World reply": [
        shared(*values("blocks.actions", "NEW_CHAT"), *values("blocks.notices", "NOTICES")),
        value("blocks.calls", "MOST_CHAT"),
    ],
    "Spectators' reads of the island's log, signs, blocks and builds": [
        value("blocks.views", "HEAVY_READS"),
        *values("blocks.spectating", "PAGE_CHANGES", "PAGE_CELLS"),
    ],
    "Pictures of the island": [
        *values("blocks.pictures", "CHUNKS_READ", "DRAWINGS", "SITE_DRAWINGS"),
        60 * value("blocks.pictures", "PREVIEW_MINUTES"),
    ],
    "Shown on the island's page": [
        *values("blocks.spectating", "SHOWN_ONLINE", "SHOWN_SIGNS"),
        literal("static/blocks/timelapse.js", "MOST_CHANGES = "),
    ],
}


def stated_rows():
    table = re.findall(r"^\| (.+?) \| (.+) \|$", (ROOT / "docs/limits.md").read_text(), re.M)
    return dict(row for row in table if row != ("What", "Limit"))


def figures_in(words):
    """In bytes and seconds. "300 an hour" is two: 300, and 3,600."""
    found = FIGURE.findall(re.sub(r"`.*?`|base64", "", words))
    return [
        int(digits.replace(",", "") or 1) * UNITS.get(unit or span, 1)
        for digits, unit, span in found
    ]


def figures_of(thing):
    match thing:
        case Limit(count=count, seconds=seconds):
            return [count, seconds]
        case timedelta():
            return [thing.total_seconds()]
        case [least, *_, most]:
            return [least, most]
    return [thing]


@pytest.mark.parametrize("row", ROWS | stated_rows())
def test_a_row_states_the_codes_values(row):
    in_code = [figure for thing in ROWS[row] for figure in figures_of(thing)]
    assert figures_in(stated_rows()[row]) == pytest.approx(in_code, rel=1e-9)


def test_every_rate_limit_has_a_row():
    modules = [
        import_module(found.name)
        for package in ("arcade", "blocks", "duels", "leaderboards")
        for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    ]
    limits = {
        thing for module in modules for thing in vars(module).values() if type(thing) is Limit
    }
    assert limits == {thing for row in ROWS.values() for thing in row if type(thing) is Limit}
