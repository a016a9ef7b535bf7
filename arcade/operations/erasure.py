"""Erases an account: who it was, its scores, and every duel that nobody else has a claim to."""

from django.contrib.admin import site
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from arcade.accounts import sanctions
from arcade.accounts.models import HiddenPlayer, Player
from arcade.accounts.personal_data import DECLARED
from arcade.base.errors import Forbidden, Refusal
from arcade.flows.signing_in import lock_games_of
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from blocks.models import ChatLine, Sign, StatusUpdate
from duels.personal import OF_ERASED, own_duels
from duels.solo.models import Game

SECONDS_IN_REQUEST = 5


class NotConfirmed(Refusal):
    code = "not_confirmed"
    message = "That is not this account's id, so nothing was erased."


def find(typed_id: str) -> Player | None:
    by_discord_id = Player.objects.filter(discord_id=typed_id.strip()).first()
    return by_discord_id or Player.objects.filter(username__iexact=typed_id.strip()).first()


def summary(player: Player) -> str:
    own = own_duels(player).count()
    games = Game.objects.filter(player=player)
    by_builder = {"builder__player": player}
    counts = {
        "results": player.results.count() + player.finishes.exclude(heat=None).count(),
        "rated duels": player.rated_duels.count(),
        "game nights": player.nights.count(),
        "duels of their own": own,
        "duels that a friend keeps": player.seats.count() - own,
        "solo games": games.count(),
        "reviews": games.exclude(review="").count()
        + StatusUpdate.objects.filter(**by_builder).count(),
        "chat lines": ChatLine.objects.filter(**by_builder).count(),
        "signs": Sign.objects.filter(**by_builder).count(),
    }
    return ", ".join(f"{what}: {count}" for what, count in counts.items() if count) or "no games"


def erase(player: Player, typed_id: str, *, by: str) -> RetentionRun:
    if player.is_staff:
        raise Forbidden("A staff account cannot be erased until its staff status is taken away.")
    if typed_id.strip().casefold() != player.account_id.casefold():
        raise NotConfirmed
    # The identity goes at once. Its journals, which name nobody, may be many, and go in batches.
    run = _remove_identity(player, by)
    if retention.work(run.pk, SECONDS_IN_REQUEST):
        retention.continue_in_background(run.pk)
    return run


@transaction.atomic
def _remove_identity(player: Player, by: str) -> RetentionRun:
    lock_games_of(player)
    player = sanctions.lock(player)
    _forget_in_admin_history(player)
    for declared in DECLARED:
        if declared.erasure:
            declared.erasure(player)
    player.delete()
    return RetentionRun.objects.create(started_by=by, days={OF_ERASED: 0}, deleted={"accounts": 1})


def _forget_in_admin_history(player: Player) -> None:
    """Django's log of staff's edits names what was edited."""
    named = [each.rows_of(player) for each in DECLARED if site.is_registered(each.key.field.model)]
    for rows in (Player.objects.filter(pk=player.pk), *named):
        entries = LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(rows.model)
        )
        keys = rows.values_list("pk", flat=True)
        entries.filter(object_id__in=list(map(str, keys))).delete()
        if rows.model is HiddenPlayer:  # Those that were deleted can be told only by name.
            entries.filter(object_repr=player.name).delete()
