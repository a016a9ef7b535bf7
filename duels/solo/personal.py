from arcade.accounts.models import Player
from arcade.accounts.personal_data import Cutoffs, Expiry, Personal, Rows, columns
from duels.solo.models import Game


def _hand_over(guest: Player, player: Player) -> None:
    """A player who was signed out for a while may have gone on with a game of their account's."""
    theirs, own = Game.objects.casual_of(guest), Game.objects.casual_of(player)
    for earlier in own.filter(key__in=theirs.values("key")):
        if theirs.get(key=earlier.key).record.startswith(earlier.record):
            earlier.delete()
        else:
            own.filter(pk=earlier.pk).update(key=f"{earlier.pk:032x}")
    theirs.update(player=player)
    # A file that both have opened stays as two games, since either link may have been shared.
    imports = Game.objects.imports_of(guest)
    for earlier in Game.objects.imports_of(player).filter(key__in=imports.values("key")).only("pk"):
        Game.objects.filter(pk=earlier.pk).update(key=f"i{earlier.pk}")
    imports.update(player=player)


def _old(cutoffs: Cutoffs) -> Rows:
    return Game.objects.deletable().filter(played_at__lt=cutoffs["solo_games"])


GAME = columns(
    *("rows", "columns", "start", "record", "score", "used_undo", "status", "played_at"),
    *("link", "verse_file"),
)

Personal(
    Game.player,
    {"games": GAME},
    sign_in=_hand_over,
    retention={"solo_games": Expiry(_old, batch=100, text_column="record")},
)
