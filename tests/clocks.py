import time
from datetime import timedelta

from django.apps import apps
from django.utils import timezone


def stop_clock(monkeypatch):
    """Stops this process's clock at noon UTC, and gives a way to move it on."""
    clock = [timezone.now().replace(hour=12)]
    fields = (field for model in apps.get_models() for field in model._meta.concrete_fields)
    stamps = [field for field in fields if field.default is timezone.now]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    for field in stamps:  # Or a new row's age would depend on the real hour.
        monkeypatch.setattr(field, "_get_default", timezone.now)

    def move_on(days=0, **parts):
        clock[0] += timedelta(days, **parts)

    timezone.now.move_on = move_on
    return move_on


def let_pass(seconds):
    """On the stopped clock, if there is one."""
    if move_on := getattr(timezone.now, "move_on", None):
        move_on(seconds=seconds)
    else:
        time.sleep(seconds)
