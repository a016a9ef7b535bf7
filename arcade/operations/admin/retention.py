from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from solo.admin import SingletonModelAdmin
from unfold.admin import ModelAdmin
from unfold.decorators import action

from arcade.accounts.admin_parts import RecordAdmin
from arcade.operations import retention
from arcade.operations.models import RetentionPolicy, RetentionRun


@admin.register(RetentionPolicy)
class RetentionPolicyAdmin(SingletonModelAdmin, ModelAdmin):
    fieldsets = [
        (
            "Days to keep",
            {
                "fields": tuple(retention.LABELS),
                "description": "Leave one empty to keep it for ever. Saving deletes nothing.",
            },
        ),
        ("Schedule", {"fields": ["nightly"]}),
    ]
    actions_detail = ["preview"]
    change_form_template = "admin/change_form.html"  # django-solo's is not themed.

    def has_preview_permission(self, request: HttpRequest, object_id: object = None) -> bool:
        return self.has_change_permission(request)

    def response_change(self, request: HttpRequest, obj: Model) -> HttpResponseRedirect:
        self.message_user(request, "The policy is saved. This is what it would delete.")
        return HttpResponseRedirect(
            reverse("admin:operations_retentionpolicy_preview", args=[obj.pk])
        )

    @action(description="Preview and apply", url_path="preview", permissions=["preview"])
    def preview(self, request: HttpRequest, object_id: str) -> HttpResponse:
        policy = retention.current_policy()
        days = retention.days_of(policy)
        if request.method == "POST" and request.POST.get("previewed") == str(days):
            retention.start_in_background(str(request.user), days)
            self.message_user(request, "Retention is running. Reload to see how far it has come.")
            return redirect("admin:operations_retentionrun_changelist")
        if request.method == "POST":
            messages.warning(
                request, "The policy has changed since your preview. Here is a new one."
            )
        context = {
            "title": "What the policy would delete",
            "opts": self.opts,
            "findings": retention.preview(days),
            "previewed": str(days),
            "next_run_at": policy.next_run_at,
            "is_running": RetentionRun.objects.filter(status=RetentionRun.Status.RUNNING).exists(),
        }
        return render(
            request, "admin/preview.html", self.admin_site.each_context(request) | context
        )


@admin.register(RetentionRun)
class RetentionRunAdmin(RecordAdmin):
    list_display = ["started_at", "started_by", "status", "what"]
    fields = [*list_display, "days", "worked_at"]
    actions = ["stop"]

    @admin.display(description="Deleted")
    def what(self, run: RetentionRun) -> str:
        return retention.describe(run)

    def has_stop_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("operations.change_retentionpolicy")

    @admin.action(description="Stop the selected runs", permissions=["stop"])
    def stop(self, request: HttpRequest, runs: QuerySet[RetentionRun]) -> None:
        self.message_user(request, f"Runs stopped: {retention.stop(runs)}.")
