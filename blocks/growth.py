"""Wood never runs out: saplings grow, and thinned forests drop new ones."""

from random import Random

from django.db import transaction
from django.utils import timezone

from blocks import storage
from blocks.models import Builder, Chunk, Sapling
from blocks.world import trees
from blocks.world.geometry import Point
from blocks.world.grid import chunk_box

SAPLINGS_AT_ONCE = 50
PLOTS_AT_ONCE = 2


@transaction.atomic
def grow_saplings(rng: Random) -> int:
    """Give some of the saplings that are due their try. Returns how many tried."""
    world, grid = storage.lock(), storage.open_grid()
    due = Sapling.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    indexes = list(due.values_list("index", flat=True)[:SAPLINGS_AT_ONCE])
    bodies = [builder.at for builder in Builder.objects.online()]
    for index in indexes:
        trees.grow_tree(grid, Point.from_index(index), world.spawn, bodies, rng)
    if len(changes := storage.save_blocks(world, grid)):
        storage.announce(world, changes)
    # Those that had no soil or no room wait for another turn.
    Sapling.objects.filter(index__in=indexes).update(due_at=storage.next_growth())
    return len(indexes)


@transaction.atomic
def reseed_forests(rng: Random) -> None:
    world, grid = storage.lock(), storage.open_grid()
    wooded = list(Chunk.objects.filter(first_wood__gt=0).values_list("key", "first_wood"))
    for key, first_wood in rng.sample(wooded, min(PLOTS_AT_ONCE, len(wooded))):
        trees.reseed(grid, chunk_box(key), first_wood, world.spawn, rng)
    if len(changes := storage.save_blocks(world, grid)):
        storage.announce(world, changes)
