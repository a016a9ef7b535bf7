from arcade.base.background import every
from arcade.flows import organising
from duels.heats import running
from duels.tasks import for_each


@every(1, queue="clocks")
def advance_nights() -> None:
    for_each(running.due(), organising.advance)


@every(15)
def end_abandoned_nights() -> None:
    for_each(running.abandoned(), organising.advance)
