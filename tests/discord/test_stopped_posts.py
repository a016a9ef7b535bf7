from importlib import import_module

import pytest
from django.apps import apps
from django.utils.translation import override

from arcade.discord.models import Server


@pytest.mark.parametrize(
    ("stored", "code"),
    [
        ("The bot may not post in #2048.games.", "barred"),
        ("The bot cannot find its thread in an unnamed channel.", "gone_thread"),
        ("Some sentence of no release.", "Some sentence of no release."),
    ],
)
def test_an_earlier_releases_cause_becomes_a_code_and_reads_the_same(db, stored, code):
    Server.objects.create(id="1", posts_stopped_by=stored)
    import_module("arcade.discord.migrations.0008_why_posts_stopped").to_codes(apps, None)
    server = Server.objects.get(id="1")
    assert (server.posts_stopped_by, server.why_posts_stopped) == (code, stored)
    with override("fr"):
        assert "The bot" not in server.why_posts_stopped
