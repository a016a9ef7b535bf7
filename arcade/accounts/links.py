from django.urls import reverse
from django.utils.html import format_html

from arcade.accounts.models import Player

SHOWN_OF_AN_ID = 20  # All of a Discord id, and plenty of a guest's.


def admin_link(player: Player | None) -> str:
    """For the admin's lists. Names repeat, so it has the id too, and leads to the player's page."""
    if not player:
        return "A deleted player"
    page = reverse("admin:accounts_player_change", args=[player.pk])
    return format_html(
        '<a class="player-link" href="{}"><bdi>{}</bdi> <small>{}</small></a>',
        page,
        player.name,
        player.account_id[:SHOWN_OF_AN_ID],
    )
