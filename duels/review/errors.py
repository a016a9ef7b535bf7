from django.utils.translation import gettext_lazy

from arcade.base.errors import NotFound, Refusal


class BadBundle(Refusal):
    status = 422
    code = "bad_bundle"


class BundleTooLarge(Refusal):
    status = 413
    code = "too_large"


class BrokenJournal(Refusal):
    status = 409
    code = "broken_journal"


class JobGone(NotFound):
    message = gettext_lazy("That result is no longer kept. Ask for it again.")


class JobStalled(Refusal):
    status = 503
    code = "workers_busy"
    message = gettext_lazy(
        "The site's workers are busy or away, so this was not finished. Try again shortly."
    )
