"""A player reports a result, for moderators and the host to look at."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.base.english import english
from arcade.base.errors import Forbidden
from arcade.base.limits import Limit
from arcade.base.text import one_line
from arcade.discord.models import Server
from arcade.discord.sign_in import return_path
from duels.heats.models import Finish

LONGEST_REASON = 200
REPORTS = Limit(english("reports"), 10, 3600)


def open_to_report(player: Player) -> QuerySet[Finish]:
    """A night's, for those who were at it or are in its server. Others, for anyone signed in."""
    theirs = Q(member__night__in=player.nights.values("night"))
    if player.is_person:
        theirs |= Q(member=None) | Q(member__night__channel__server__in=Server.objects.of(player))
    return Finish.objects.standing().filter(theirs).exclude(player=player)


def report_page(request: HttpRequest, finish_id: int) -> HttpResponse:
    if not (player := caller_of(request)):
        raise Forbidden(_("Sign in to report a result."))
    finish = get_object_or_404(open_to_report(player), pk=finish_id)
    back = return_path(request.GET.get("next") or finish.board_url)
    reason = one_line(request.POST.get("reason", ""))
    if 0 < len(reason) <= LONGEST_REASON:
        REPORTS.spend(player.pk)
        finish.reports.update_or_create(reporter=player, defaults={"reason": reason})
        messages.success(request, _("Thank you. It keeps its place unless it is disqualified."))
        return HttpResponseRedirect(back)
    is_wrong = request.method == "POST"
    context = {"finish": finish, "reason": reason, "is_wrong": is_wrong, "back": back}
    context["longest"] = LONGEST_REASON
    return render(request, "heats/report.html", context, status=400 if is_wrong else 200)
