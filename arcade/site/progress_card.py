"""How a player's ordinary games have gone, for their own page."""

from collections import Counter
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from arcade.accounts.models import Player
from arcade.site.charts import Bar, bar_chart
from duels.casual import history
from leaderboards.achievements import FIRST_FAMOUS_TILE

GAMES_A_PAGE = 10
CHART_GAMES = 50
LONGEST_SPAN = 20
SHORTEST_SPAN = 3
TILES_SHOWN = 5


def progress_card(player: Player, query: QueryDict) -> dict[str, Any] | None:
    """Of the kind of game that the query names, or else the one last played."""
    if not (kinds := history.kinds_of(player)):
        return None
    last_played = max(kinds, key=kinds.__getitem__)
    kind = next((kind for kind in kinds if kind.name == query.get("games")), last_played)
    games = history.Games(player, kind)
    pages = Paginator(range(games.count()), GAMES_A_PAGE)
    page = pages.get_page(query.get("older"))
    latest = games.latest(max(page.end_index(), CHART_GAMES))
    ended = [game for game in latest if game.has_ended and not game.is_imported]
    overall, best_tile = games.top_tiles()
    span = min(LONGEST_SPAN, overall.total() // 2)
    recent = (ended[:span], ended[span : 2 * span]) if span >= SHORTEST_SPAN else ()
    stretches = [*(Counter(game.top_tile for game in each) for each in recent), overall]
    tiles = [tile for step in range(TILES_SHOWN) if (tile := best_tile >> step) > 4]
    bars = [
        Bar(game.score, game.at, game.top_tile >= FIRST_FAMOUS_TILE) for game in ended[:CHART_GAMES]
    ]
    return {
        "kind": kind,
        "kinds": list(kinds),
        "best": games.best(),
        "best_tile": best_tile,
        "span": span if len(stretches) > 1 else None,
        "tiles": [(tile, [_share(each, tile) for each in stretches]) for tile in tiles if overall],
        "chart": bar_chart(bars[::-1]) if len(bars) > 1 else None,
        "page": Page(latest[page.start_index() - 1 : page.end_index()], page.number, pages),
    }


def _share(top_tiles: Counter[int], tile: int) -> int:
    """In percent."""
    made = sum(games for top, games in top_tiles.items() if top >= tile)
    return round(100 * made / (top_tiles.total() or 1))
