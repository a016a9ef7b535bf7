from django.contrib.auth.views import LogoutView
from django.urls import path

urlpatterns = [path("accounts/logout/", LogoutView.as_view(), name="logout")]
