from django.urls import path

from arcade.operations import health, own_account, policies

urlpatterns = [
    path("privacy", policies.privacy_page, name="privacy"),
    path("terms", policies.terms_page, name="terms"),
    path("healthz", health.healthz),
    path("healthz/caller", health.caller, name="caller"),
    path("metrics", health.metrics),
    path("players/me/data", own_account.download_data, name="download-data"),
    path("players/me/delete", own_account.delete_account, name="delete-account"),
]
