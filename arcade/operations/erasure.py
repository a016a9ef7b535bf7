"""Erases an account: who it was, its results, and every duel that nobody else has a claim to."""

from contextlib import suppress

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Exists, F, Q

from arcade.accounts import sanctions
from arcade.accounts.models import HiddenPlayer, Player
from arcade.accounts.visibility import is_withheld
from arcade.base.errors import Forbidden, Refusal
from arcade.discord.models import LaunchLink
from arcade.flows.signing_in import lock_games_of
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from blocks.models import Builder, ChatLine, Sign, StatusUpdate
from duels.actions import challenges
from duels.actions.playing import resign
from duels.errors import NotPlaying
from duels.heats import daily
from duels.heats.models import Finish, Member, Night
from duels.models import Duel, Visibility, has_seat
from duels.review.models import Timing
from duels.solo.models import Game
from leaderboards.models import Result
from leaderboards.ratings import ledger
from leaderboards.ratings.pairing import actions as pairing
from leaderboards.scores import standings
from leaderboards.seasons import posts

SECONDS_IN_REQUEST = 5


class NotConfirmed(Refusal):
    code = "not_confirmed"
    message = "That is not this account's id, so nothing was erased."


def find(typed_id: str) -> Player | None:
    by_discord_id = Player.objects.filter(discord_id=typed_id.strip()).first()
    return by_discord_id or Player.objects.filter(username__iexact=typed_id.strip()).first()


def summary(player: Player) -> str:
    duels = Duel.objects.of(player)
    shared = duels.filter(_has_another_player(player)).count()
    games = Game.objects.filter(agent=player)
    by_builder = {"builder__player": player}
    counts = {
        "results": player.results.count() + player.finishes.count(),
        "rated duels": player.rated_duels.count(),
        "game nights": player.nights.count(),
        "duels of their own": duels.count() - shared,
        "duels that a friend keeps": shared,
        "solo games": games.count(),
        "reviews": games.exclude(review="").count()
        + StatusUpdate.objects.filter(**by_builder).count(),
        "chat lines": ChatLine.objects.filter(**by_builder).count(),
        "signs": Sign.objects.filter(**by_builder).count(),
    }
    return ", ".join(f"{what}: {count}" for what, count in counts.items() if count) or "no games"


def _has_another_player(player: Player) -> Exists:
    return has_seat(Q(player__isnull=False) & ~Q(player=player))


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
    for duel in Duel.objects.of(player).unfinished():
        with suppress(NotPlaying):
            resign(duel.id, player)
    challenges.call_off_those_to(player)

    daily.remember_before_erasure(player)
    sanctions.remember(player)
    standings.withdraw(player)
    ledger.withdraw(player)
    pairing.withdraw(Duel.objects.of(player))  # They could come back as new, knowing the tiles.
    player.seats.update(alias="")
    posts.revise_about(player)
    Night.objects.filter(maker=player).update(title="")
    player.nights.all().delete()  # The others keep their points.
    player.finishes.all().delete()
    if is_withheld(player):  # Only the account kept these off the lists.
        listed = Duel.objects.of(player).filter(visibility=Visibility.LISTED)
        listed.update(visibility=Visibility.LINK)
    own = Duel.objects.of(player).exclude(_has_another_player(player))
    own.update(published=False, visibility=Visibility.PRIVATE)
    own.filter(Q(keep=False) | Q(verified=True)).update(ladder="", channel=None)
    Timing.objects.filter(duel__seats__player=player, duel__seats__number=F("seat")).delete()
    LaunchLink.objects.filter(discord_id=player.discord_id or "").delete()
    player.delete()
    return RetentionRun.objects.create(
        started_by=by, days={retention.OF_ERASED: 0}, deleted={"accounts": 1}
    )


def _forget_in_admin_history(player: Player) -> None:
    """Django's log of staff's edits names what was edited."""
    named = {Player: [player.pk]} | {
        model: model.objects.filter(player=player).values_list("pk", flat=True)
        for model in (Result, Finish, Member, HiddenPlayer, Builder)
    }
    for model, keys in named.items():
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
        entries.filter(object_id__in=list(map(str, keys))).delete()
        if model is HiddenPlayer:  # Those that were deleted can be told only by name.
            entries.filter(object_repr=player.name).delete()
