"""What a player's page in the admin shows, and what it offers to do about them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.urls import reverse
from unfold.widgets import UnfoldAdminTextInputWidget

from arcade.accounts.admin_parts import admin_link
from arcade.accounts.models import Player
from blocks.models import Builder
from duels.models import Duel
from leaderboards.models import Rating

MOST_LISTED = 10


class HideForm(forms.Form):
    reason = forms.CharField(
        max_length=200, help_text="Only staff see it.", widget=UnfoldAdminTextInputWidget
    )


class EraseForm(forms.Form):
    typed_id = forms.CharField(label="Type the id again", widget=UnfoldAdminTextInputWidget)


@dataclass(frozen=True)
class Measure:
    """Something that staff can do about a player."""

    label: str
    effect: str
    done: str
    permission: str
    applies: Callable[[Player], bool]
    form: type[forms.Form] = forms.Form


MEASURES = {
    "hide": Measure(
        "Hide",
        "They can play on, but they and what they wrote leave every leaderboard, list and post. "
        "Rated losses to them in the last 30 days are refunded. You can undo it.",
        "Hidden",
        "accounts.add_hiddenplayer",
        lambda player: not hasattr(player, "hidden"),
        HideForm,
    ),
    "unhide": Measure(
        "Unhide",
        "Unless they are banned, they return to every list, and losses to them count again.",
        "No longer hidden",
        "accounts.delete_hiddenplayer",
        lambda player: hasattr(player, "hidden"),
    ),
    "ban": Measure(
        "Ban",
        "All that hiding does, and they can neither sign in nor play. Their pages close. You can "
        "undo it. A guest can come back as a new guest.",
        "Banned",
        "accounts.change_player",
        lambda player: player.is_active,
    ),
    "unban": Measure(
        "Lift the ban",
        "They can play again. Unless they are hidden, they return to every list, and losses to "
        "them count again.",
        "The ban is lifted",
        "accounts.change_player",
        lambda player: not player.is_active,
    ),
    "erase": Measure(
        "Erase",
        "Removes who they are, and what they played and wrote, for good. Their places in dailies "
        "and nights stay, without a name. It is no ban: they can come back as new, unless you "
        "hide or ban them first.",
        "The account is erased",
        "accounts.delete_player",
        lambda player: not player.is_staff,
        EraseForm,
    ),
}


def record_of(player: Player) -> dict[str, Any]:
    duels = Duel.objects.latest_of(player, slice(MOST_LISTED))
    return {
        "rating": Rating.objects.filter(player=player).first(),
        "duels": [_row(duel, duel.own_seat(player)) for duel in duels],
        "members": player.nights.select_related("night").order_by("-joined_at")[:MOST_LISTED],
    }


def made_by(agent: Player, may: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Links to what an agent has written and built, as far as these permissions allow."""
    lists = {"Their solo games and reviews": ("solo2048", "game", f"player={agent.pk}")}
    if builder := Builder.objects.filter(player=agent).first():
        lists |= {
            "Their chat": ("blocks", "chatline", f"author={builder.pk}"),
            "Their signs": ("blocks", "sign", f"author={builder.pk}"),
            "Their reviews of the island": ("blocks", "statusupdate", f"author={builder.pk}"),
        }
    links = [
        (words, reverse(f"admin:{app}_{model}_changelist") + f"?{query}")
        for words, (app, model, query) in lists.items()
        if may(f"{app}.view_{model}")
    ]
    if builder and may("blocks.change_builder"):
        rollback = reverse("admin:blocks_builder_roll_back", args=[builder.pk])
        links.append(("Roll back their changes to the island", rollback))
    return links


def _row(duel: Duel, seat: int) -> dict[str, Any]:
    """No score, which could be ahead of what a spectator may see."""
    rival = duel.player_in(1 - seat)
    alone = "Nobody" if duel.is_endless else "The field"
    name = duel.name_of(1 - seat, rival) if duel.opponent else alone
    kind = "rated" if duel.kind.counts_on == "ratings" else duel.counts_on or duel.format.name
    return {
        "duel": duel,
        "kind": "recording" if duel.match.seats[seat].recorded_at else kind,
        "rival": admin_link(rival) if rival else name,
        "outcome": (duel.is_over and duel.opponent and duel.seating[seat].outcome) or duel.status,
    }
