from django.apps import AppConfig


class SoloConfig(AppConfig):
    name = "duels.solo"
    label = "solo2048"  # django-solo has the label "solo".
    verbose_name = "Solo 2048"
