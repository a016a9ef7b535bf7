import secrets

from arcade.accounts.models import Player
from arcade.accounts.personal_data import Cutoffs, Expiry, Personal, Rows, columns, in_batches
from arcade.accounts.visibility import is_withheld
from leaderboards.seasons import counting, posts
from leaderboards.seasons.models import Award


def _unname(player: Player) -> None:
    """Their line stays in each season's table, unless it was out."""
    posts.revise_about(player)
    excluded = player.awards.filter(server__in=player.exclusions.values("server"))
    excluded.filter(finish=None, member=None).delete()  # No recount reaches a deleted night's.
    if is_withheld(player):
        player.awards.all().delete()
    player.awards.update(former=-1 - secrets.randbits(62))


def _ended_seasons(cutoffs: Cutoffs) -> Rows:
    """Whole months, since a part of one would name another champion. High scores are kept."""
    ended = Award.objects.filter(day__lt=cutoffs["seasons"].date().replace(day=1))
    return ended.exclude(kind=Award.Kind.GAME)


Personal(
    Award.player,
    {"seasons": columns()},
    erasure=_unname,
    sign_in=lambda guest, player: counting.recount(guest.finishes.all()),  # They may be hidden.
    retention={"seasons": Expiry(_ended_seasons)},
    leaving=lambda server: in_batches(Award.objects.filter(server=server)),
)
