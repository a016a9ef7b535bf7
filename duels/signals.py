"""How higher layers learn of a duel. Each is sent with `duel`, under its row lock."""

from django.dispatch import Signal

duel_ended = Signal()
duel_verified = Signal()  # Also with `replay`, the verifier's `Findings`.
listing_changed = Signal()  # Of a published duel, once it is saved.
heat_ended = Signal()  # With `heat`, unless it is a day's, whose end was always known.
