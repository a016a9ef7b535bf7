from django.apps import apps

from arcade.accounts.models import Player
from arcade.accounts.personal_data import DECLARED, EXPIRIES
from arcade.operations.models import RetentionPolicy
from duels.personal import OF_ERASED


def test_each_key_to_a_player_says_what_becomes_of_its_rows():
    keys = [
        str(field)
        for model in apps.get_models()
        for field in model._meta.local_fields
        if field.related_model is Player
    ]
    assert sorted(str(declared.key.field) for declared in DECLARED) == sorted(keys)


def test_each_period_of_the_policy_has_rows_to_delete():
    assert {*RetentionPolicy.kinds(), OF_ERASED} == EXPIRIES.keys()


def test_erasure_takes_its_locks_in_order():
    steps = [declared.key.field.model._meta.app_label for declared in DECLARED if declared.erasure]
    assert list(dict.fromkeys(steps))[:5] == [
        "duels",
        "heats",
        "leaderboards",
        "pairing",
        "seasons",
    ]
