from django.apps import AppConfig


class PairingConfig(AppConfig):
    name = "leaderboards.ratings.pairing"
