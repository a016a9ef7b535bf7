"""A private reply follows its sender, and whatever a channel reads follows the server."""

from arcade.discord import registering
from duels.heats.models import Night
from tests.languages.test_readers import said as in_language
from tests.leaderboards.servers import said
from tests.standins.discord import BO, buttons_in

FRENCH_IN_BRAZIL = {"locale": "fr", "guild_locale": "pt-BR"}


def typed(community, name, **options):
    return community.send(community.discord.command(name, options=options, **FRENCH_IN_BRAZIL))


def test_a_reply_and_a_refusal_follow_the_sender(community):
    link = "This link is yours alone. It works once, in the next 5 minutes."
    assert said(typed(community, "2048")) == in_language("fr", link)
    refusal = "That takes the Manage Server or the Manage Events permission."
    assert said(typed(community, "2048-mod")) == in_language("fr", refusal)
    assert said(community.type("2048")) == link


def test_what_the_channel_reads_follows_the_server(community):
    night = typed(community, "2048-night", when="demain à 20h30")
    assert f"{Night.objects.get().starts_at:%d %H:%M}" == "21 19:30"
    assert buttons_in(night)[0]["label"] == in_language("pt-br", "Join")
    assert in_language("pt-br", "Game night") in said(night)
    challenge = typed(community, "2048", open=True)
    assert buttons_in(challenge)[0]["label"] == in_language("pt-br", "Open the duel")
    nobody = "Nobody is on top here yet. Type /2048 to be the first."
    assert said(typed(community, "2048-top")) == in_language("pt-br", nobody)

    joined = community.send(community.discord.press(buttons_in(night)[0], BO) | {"locale": "zh-CN"})
    assert buttons_in(joined)[0]["label"] == in_language("zh-hans", "Open the night")


def test_a_post_follows_the_server_and_its_managers_have_the_last_word(community):
    community.send(community.discord.as_manager(language="es") | {"guild_locale": "en-US"})
    assert "Manage Server" in said(community.type("2048-settings", language="fr"))
    community.enlist()
    community.play_daily(community.ada, community.bo)
    community.next_day()
    podium = community.posts()[0]
    assert "points" not in podium
    label = buttons_in(community.discord.messages[0])[0]["label"]
    assert label == in_language("es", "Play today's daily")


def test_commands_are_described_in_each_language_within_discords_limits(db, discord):
    registering.register_commands()
    parts = [part for each in discord.registered for part in (each, *each["options"])]
    assert len(parts) > 20
    for part in parts:
        described = part["description_localizations"]
        assert {"es-ES", "es-419", "fr", "pt-BR", "zh-CN"} <= described.keys()
        assert part["description"] not in described.values()


def test_a_picker_follows_the_sender_and_its_night_the_server(community):
    picker = typed(community, "2048-night", when="vendredi soir")
    assert buttons_in(picker)[0]["label"] == "ven 22 jan, 20:00 Europe/Berlin"
    night = community.send(community.discord.use(picker, buttons_in(picker)[0], **FRENCH_IN_BRAZIL))
    assert buttons_in(night)[0]["label"] == in_language("pt-br", "Join")
