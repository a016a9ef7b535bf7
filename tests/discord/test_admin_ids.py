import pytest

from arcade.discord.models import Channel, Server
from tests.standins.discord import CHANNEL, GUILD

pytestmark = pytest.mark.django_db

SERVERS, CHANNELS = "/admin/communities/server/", "/admin/communities/channel/"
LINK = f"https://discord.com/channels/{GUILD}/{CHANNEL}"
NAME_BOTH = [
    LINK,
    f"<{LINK}>",
    f"{LINK}/900000000000000003",
    f"ptb.discordapp.com/channels/{GUILD}/{CHANNEL}/",
    f"{GUILD}: {CHANNEL}",
]
NO_IDS = ["#general", "My server", "123", "9" * 21, "٩" * 18, "https://discord.gg/abc"]


def errors_of(page):
    return page.context["adminform"].form.errors


@pytest.mark.parametrize("pasted", [f" {GUILD} ", *NAME_BOTH])
def test_a_server_is_added_by_what_hosts_paste(admin_client, pasted):
    admin_client.post(f"{SERVERS}add/", {"id": pasted})
    assert Server.objects.get().pk == GUILD


@pytest.mark.parametrize("pasted", [f" {CHANNEL} ", f"<#{CHANNEL}>", *NAME_BOTH])
def test_a_channel_is_added_by_what_hosts_paste(admin_client, pasted):
    Server.objects.create(id=GUILD)
    admin_client.post(f"{CHANNELS}add/", {"id": pasted, "server": GUILD, "name": "#games"})
    assert Channel.objects.values_list("id", "name").get() == (CHANNEL, "games")


@pytest.mark.parametrize(
    ("listing", "pasted"),
    [
        *((listing, pasted) for listing in (SERVERS, CHANNELS) for pasted in NO_IDS),
        (SERVERS, f"<#{CHANNEL}>"),
        (CHANNELS, f"https://discord.com/channels/{GUILD}"),
    ],
)
def test_what_is_no_id_is_refused_with_the_cure(admin_client, listing, pasted):
    [problem] = errors_of(admin_client.post(f"{listing}add/", {"id": pasted}))["id"]
    assert "Developer Mode" in problem


def test_a_link_must_be_of_the_chosen_server_and_of_a_new_channel(admin_client):
    other = Server.objects.create(id="900000000000000009")
    Channel.objects.create(id=CHANNEL, server=other)
    errors = errors_of(admin_client.post(f"{CHANNELS}add/", {"id": LINK, "server": other.pk}))
    assert GUILD in errors["server"][0]
    assert "already exists" in errors["id"][0]


def test_a_channel_is_edited_and_only_a_mistyped_one_deleted(admin_client):
    server = Server.objects.create(id=GUILD)
    for channel_id in (CHANNEL, "#games/2048"):
        Channel.objects.create(id=channel_id, server=server)
    assert admin_client.get(CHANNELS).status_code == 200
    admin_client.post(f"{CHANNELS}{CHANNEL}/change/", {"name": "games"})
    for quoted in (CHANNEL, "_23games_2F2048"):
        admin_client.post(f"{CHANNELS}{quoted}/delete/", {"post": "yes"})
    assert Channel.objects.values_list("id", "name").get() == (CHANNEL, "games")
