class CommandFailed(Exception):
    """A command changed nothing. `remedy` is a command that would help, free of players' words."""

    def __init__(self, reason: str, remedy: str | None = None) -> None:
        super().__init__(f"{reason} Try: {remedy}" if remedy else reason)
        self.remedy = remedy


class BadSyntax(CommandFailed):
    """The arguments made no sense. The batch adds the command's syntax and an example."""
