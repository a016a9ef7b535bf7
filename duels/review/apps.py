from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "duels.review"
    verbose_name = "Replays"
