"""How a player's ordinary games have gone, for their own page."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from arcade.accounts.models import Player
from arcade.site.charts import Bar, bar_chart
from duels.casual import history
from duels.casual.history import Played
from leaderboards.achievements import FIRST_FAMOUS_TILE

GAMES_A_PAGE = 10
CHART_GAMES = 50
LONGEST_SPAN = 20
SHORTEST_SPAN = 3
TILES_SHOWN = 5


def progress_card(player: Player, query: QueryDict) -> dict[str, Any] | None:
    """Of the kind of game that the query names, or else the one last played."""
    if not (by_kind := history.games_of(player)):
        return None
    latest = max(by_kind, key=lambda kind: by_kind[kind][0].at)
    kind = next((kind for kind in by_kind if kind.name == query.get("games")), latest)
    games = [game for game in by_kind[kind] if not game.is_imported]
    ended = [game for game in games if game.has_ended]
    span = min(LONGEST_SPAN, len(ended) // 2)
    stretches = [ended[:span], ended[span : 2 * span], ended] if span >= SHORTEST_SPAN else [ended]
    best_tile = max((game.top_tile for game in games), default=0)
    tiles = [tile for step in range(TILES_SHOWN) if (tile := best_tile >> step) > 4]
    bars = [
        Bar(game.score, game.at, game.top_tile >= FIRST_FAMOUS_TILE) for game in ended[:CHART_GAMES]
    ]
    return {
        "kind": kind,
        "kinds": list(by_kind),
        "best": max(games, key=lambda game: game.score, default=None),
        "best_tile": best_tile,
        "span": span if len(stretches) > 1 else None,
        "tiles": [(tile, [_share(each, tile) for each in stretches]) for tile in tiles if ended],
        "chart": bar_chart(bars[::-1]) if len(bars) > 1 else None,
        "page": Paginator(by_kind[kind], GAMES_A_PAGE).get_page(query.get("older")),
    }


def _share(games: Sequence[Played], tile: int) -> int:
    """In percent."""
    return round(100 * sum(game.top_tile >= tile for game in games) / len(games))
