from typing import Any


class Refusal(Exception):
    """A request that we turn down, with words for whoever made it.

    Actions raise subclasses. The API, the sockets and the pages each render them in one place.
    """

    status = 400
    code = "bad_request"
    title = "That did not work"  # A page's heading.
    message = "That request makes no sense here."

    def __init__(self, message: str | None = None, **details: Any) -> None:
        self.message = message or self.message
        self.details = details
        super().__init__(self.message)

    @property
    def headers(self) -> dict[str, str]:
        wait = self.details.get("retry_after")
        return {"Retry-After": str(wait)} if wait else {}

    def as_json(self) -> dict[str, Any]:
        return {"error": self.code, "message": self.message, **self.details}


class NotFound(Refusal):
    status = 404
    code = "not_found"
    title = "Nothing here"
    message = "There is nothing here, or it is private."


class Forbidden(Refusal):
    status = 403
    code = "forbidden"
    title = "Not open to you"
    message = "You may not do that."


class WrongMethod(Refusal):
    status = 405
    code = "method_not_allowed"


class TooManyRequests(Refusal):
    status = 429
    code = "rate_limited"
    title = "Not so fast"
