import httpx
from django.test import Client

from tests.standins.discord import link_in

LOGIN = "/accounts/discord/login/"


def send(discord, interaction, **signing):
    body, headers = discord.sign(interaction, **signing)
    return Client().post("/discord/interactions", body, "application/json", headers=headers)


def consent(client, path):
    """Follow the site's redirects to Discord, and give the address that Discord sends back."""
    while (path := client.get(path)["Location"]).startswith("/"):
        pass
    return httpx.get(path).headers["Location"]


def sign_in(client, path=LOGIN):
    return client.get(consent(client, path), follow=True)


def launch_link(discord, **command):
    return link_in(send(discord, discord.command(**command)).json())
