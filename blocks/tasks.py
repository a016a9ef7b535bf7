from random import Random

from arcade.base.background import every
from blocks import growth
from blocks.models import Island

BATCHES_A_RUN = 20


@every(15)
def grow() -> None:
    if not Island.objects.exists():
        return
    rng = Random()
    for _ in range(BATCHES_A_RUN):
        if growth.grow_saplings(rng) < growth.SAPLINGS_AT_ONCE:
            break
    growth.reseed_forests(rng)
