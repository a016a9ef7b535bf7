from collections.abc import Iterator

from arcade.accounts.personal_data import Personal, columns, in_batches
from arcade.discord.models import Channel
from leaderboards.models import RatedDuel, Rating, Result, ScoreBoard, Standing
from leaderboards.ratings import ledger
from leaderboards.scores import standings

LINE = columns("duel_id", "rated_at", "outcome", "refunded", "value_before", "value_after")


def _leave(server: str) -> Iterator[object]:
    """Results are their players', and stay on the World's leaderboards."""
    yield from in_batches(Result.objects.filter(channel__server=server), channel=None)
    channels = Channel.objects.filter(server=server)
    scopes = [f"server/{server}", *(f"channel/{channel.pk}" for channel in channels)]
    yield from in_batches(Standing.objects.filter(board__scope__in=scopes))
    yield from in_batches(ScoreBoard.objects.filter(scope__in=scopes))


Personal(Result.player, {"results": columns()}, erasure=standings.withdraw, leaving=_leave)
Personal(Standing.player, download=None)  # They follow the results.
Personal(Rating.player, download=None, erasure=ledger.withdraw)  # It follows the ledger.
Personal(RatedDuel.player, {"ratings": LINE})
Personal(RatedDuel.rival, download=None)
