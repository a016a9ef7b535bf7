from django.core.management import CommandError


class Stopped(CommandError):
    """No more calls are made in this run. The answers so far are saved."""


class Unavailable(Exception):
    """A call failed, and may work later."""

    def __init__(
        self, cause: str, wait: float | None = None, *, may_be_wrong_address: bool = False
    ) -> None:
        super().__init__(cause)
        self.wait = wait  # The seconds that the server asked for.
        self.may_be_wrong_address = may_be_wrong_address
