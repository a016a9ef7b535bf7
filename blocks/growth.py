"""Wood never runs out: saplings grow, and thinned forests drop new ones."""

from random import Random

from django.utils import timezone

from blocks import storage
from blocks.models import Builder, Chunk, Island, Sapling
from blocks.world import trees
from blocks.world.geometry import Point
from blocks.world.grid import chunk_box

SAPLINGS_AT_ONCE = 50
PLOTS_AT_ONCE = 2


def grow_saplings(rng: Random) -> int:
    """Give some of the saplings that are due their try. Returns how many tried."""
    due = Sapling.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    if not (indexes := list(due.values_list("index", flat=True)[:SAPLINGS_AT_ONCE])):
        return 0

    def grow(world: Island) -> storage.Edit:
        grid, bodies = storage.open_grid(), [builder.at for builder in Builder.objects.online()]
        for index in due.filter(index__in=indexes).values_list("index", flat=True):
            trees.grow_tree(grid, Point.from_index(index), world.spawn, bodies, rng)
        return storage.Edit(grid)

    def save(world: Island, edit: storage.Edit) -> None:
        storage.save_and_announce(world, edit)
        # Those that had no soil or no room wait for another turn.
        due.filter(index__in=indexes).update(due_at=storage.next_growth())

    storage.change(grow, save)
    return len(indexes)


def reseed_forests(rng: Random) -> None:
    def reseed(world: Island) -> storage.Edit:
        grid = storage.open_grid()
        wooded = list(Chunk.objects.filter(first_wood__gt=0).values_list("key", "first_wood"))
        for key, first_wood in rng.sample(wooded, min(PLOTS_AT_ONCE, len(wooded))):
            trees.reseed(grid, chunk_box(key), first_wood, world.spawn, rng)
        return storage.Edit(grid)

    storage.change(reseed, storage.save_and_announce)
