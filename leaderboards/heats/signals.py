from django.dispatch import Signal

night_scored = Signal()  # With `night`, under its lock: a heat has given points, or it has ended.
night_corrected = Signal()  # The same, when a removal or a strike is made or undone.
daily_corrected = Signal()  # With `heat`, under its lock.
