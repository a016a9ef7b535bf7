from arcade.errors import Refusal


class BadBundle(Refusal):
    status = 422
    code = "bad_bundle"


class BundleTooLarge(Refusal):
    status = 413
    code = "too_large"
    message = (
        "This file holds more than the site opens (64 MB, 2 million values, or 256 KB in one "
        "event). Use tile-arcade verify or export on it."
    )


class BrokenJournal(Refusal):
    status = 409
    code = "broken_journal"
