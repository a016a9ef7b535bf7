"""The seed key: checking it, needing it for as little as possible, and surviving its loss."""

from datetime import timedelta

from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from arcade.accounts.models import MarkKey
from duels import seeds
from duels.game.rules.match import UNFINISHED
from duels.heats import daily
from duels.heats.models import Opening
from duels.models import Duel, DuelQuerySet, Heat, today


def check_seed_key() -> None:
    """Heats' seeds stay sealed, so the oldest proves the key. Each start makes sure of one."""
    try:
        if oldest := Heat.objects.exclude(sealed_seed="").order_by("pk").first():
            seeds.unseal(oldest.sealed_seed)
    except InvalidTag:
        raise ImproperlyConfigured(
            "The seed key is wrong or was missing: it does not open this database's seeds. Set "
            f"ARCADE_SEED_KEY, or restore {settings.ARCADE_DATA_DIR / 'seed.key'} from your "
            "backup. If it is lost for good, see `tile-arcade abandon_seed_key --help`."
        ) from None
    daily.first_summit_day()
    daily.for_day(today())


def sealed_duels() -> DuelQuerySet:
    return Duel.objects.filter(sealed_seed__gt="")


def reveal_ended_heats() -> None:
    Heat.objects.filter(day__lt=today()).exclude(erased_players=[]).update(erased_players=[])
    MarkKey.objects.filter(salt__startswith="daily").exclude(salt=f"daily {today()}").delete()
    Opening.objects.filter(heat__ends_at__lt=timezone.now() - timedelta(hours=1)).delete()
    ended = sealed_duels().past_embargo().exclude(status__in=UNFINISHED)
    for duel in ended.iterator():
        ended.filter(pk=duel.pk).update(revealed_seed=duel.seed.hex(), sealed_seed="")
