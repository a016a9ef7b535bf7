from blocks.world.geometry import Box


class CommandFailed(Exception):
    """A command changed nothing. `remedy` is a command that would help, free of players' words."""

    def __init__(self, reason: str, remedy: str | None = None) -> None:
        super().__init__(f"{reason} Try: {remedy}" if remedy else reason)
        self.reason, self.remedy = reason, remedy


class WrongPlace(CommandFailed):
    """The player must move before working on `box`."""

    def __init__(self, reason: str, remedy: str | None, box: Box) -> None:
        stuck = "" if remedy else " No place to stand reaches all of it: split it into parts."
        super().__init__(reason + stuck, remedy)
        self.box = box


class BadSyntax(CommandFailed):
    """The arguments made no sense. The batch adds the command's syntax and an example."""
