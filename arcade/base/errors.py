from typing import Any

from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise


class Refusal(Exception):
    """A request that we turn down, with words for whoever made it.

    Actions raise subclasses. The API, the sockets and the pages each render them in one place.
    One that is raised away from its reader, as in a shared commit, needs a lazy message.
    """

    status = 400
    code = "bad_request"
    title: StrOrPromise = gettext_lazy("That did not work")  # A page's heading.
    message: StrOrPromise = gettext_lazy("That request makes no sense here.")

    def __init__(self, message: StrOrPromise | None = None, **details: Any) -> None:
        self.message = message or self.message
        self.details = details
        super().__init__(self.message)

    @property
    def headers(self) -> dict[str, str]:
        wait = self.details.get("retry_after")
        return {"Retry-After": str(wait)} if wait else {}

    def as_json(self) -> dict[str, Any]:
        return {"error": self.code, "message": str(self.message), **self.details}


class NotFound(Refusal):
    status = 404
    code = "not_found"
    title = gettext_lazy("Nothing here")
    message: StrOrPromise = gettext_lazy("There is nothing here, or it is private.")


class Forbidden(Refusal):
    status = 403
    code = "forbidden"
    title = gettext_lazy("Not open to you")
    message: StrOrPromise = gettext_lazy("You may not do that.")


class InvalidChoice(Refusal):
    status = 422
    code = "invalid_request"


class WrongMethod(Refusal):
    status = 405
    code = "method_not_allowed"


class TooManyRequests(Refusal):
    status = 429
    code = "rate_limited"
    title = gettext_lazy("Not so fast")
