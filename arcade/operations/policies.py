"""The privacy page and the terms. They say what this site's own settings do."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arcade.accounts.models import SiteOptions
from arcade.discord.models import MEMBERSHIP_LIFETIME
from arcade.discord.posting import POSTS_KEPT_FOR
from arcade.operations.models import RetentionPolicy


def privacy_page(request: HttpRequest) -> HttpResponse:
    policy = RetentionPolicy.get_solo()
    context = {
        "own_text": SiteOptions.get_solo().privacy_text,
        "contact": settings.ARCADE_CONTACT,
        "periods": policy.periods() if policy.nightly else None,
        "has_jev": bool(settings.TYPESAFE_API_KEY),
        "backups": settings.ARCADE_BACKUPS,
        "member_days": MEMBERSHIP_LIFETIME.days,
        "post_days": POSTS_KEPT_FOR.days,
    }
    return render(request, "policies/privacy.html", context)


def terms_page(request: HttpRequest) -> HttpResponse:
    context = {"own_text": SiteOptions.get_solo().terms_text, "contact": settings.ARCADE_CONTACT}
    return render(request, "policies/terms.html", context)
