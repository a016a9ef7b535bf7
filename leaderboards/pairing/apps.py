from django.apps import AppConfig


class PairingConfig(AppConfig):
    name = "leaderboards.pairing"

    def ready(self) -> None:
        from duels.actions.starting import pairers
        from duels.game.record.manifest import Opponent
        from leaderboards.pairing.actions import play_anyone

        pairers[Opponent.ANYONE] = play_anyone
