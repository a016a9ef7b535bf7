"""Live checks for `tile-arcade doctor`. Each returns what it found, or raises with the cure."""


class Fault(Exception):
    """What is wrong, and how to mend it."""


class NotSetUp(Exception):
    """The host has left this part off, which is no fault."""
