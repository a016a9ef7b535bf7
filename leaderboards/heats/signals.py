from django.dispatch import Signal

night_scored = Signal()  # With `night`, under its lock: a heat has given points, or it has ended.
