from arcade.errors import Refusal


class BadBundle(Refusal):
    status = 422
    code = "bad_bundle"


class BundleTooLarge(Refusal):
    status = 413
    code = "too_large"
    message = (
        "This file holds more than the site opens (32 MB, or 2 million values). "
        "Use tile-arcade verify or export on it."
    )


class BrokenJournal(Refusal):
    status = 409
    code = "broken_journal"
