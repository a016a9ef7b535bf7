"""Fields that the games share, and a request's own for the places that cannot use a schema."""

import json
from typing import Annotated, Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError
from pydantic import BeforeValidator, Field

from arcade.errors import Refusal

RATINGS = range(1, 11)
Rating = Annotated[
    int,
    Field(ge=RATINGS[0], le=RATINGS[-1]),
    BeforeValidator(lambda sent: str(sent) if isinstance(sent, bool) else sent),  # True is not 1.
]


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Unreadable(Refusal):
    message = "The body must be a JSON object, or a form."


def fields_of(request: HttpRequest) -> dict[str, Any]:
    try:
        if request.content_type == "multipart/form-data":
            return request.POST.dict() | request.FILES.dict()
        # `curl -d '{…}'` calls its JSON a form, so the body decides, and not the header.
        is_form = request.content_type == "application/x-www-form-urlencoded"
        if not request.body or (is_form and b"{" not in request.body[:8]):
            return request.POST.dict()
        fields = json.loads(request.body)
    except RequestDataTooBig:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        raise TooLarge(f"A request's body, less its files, may have {most:,} bytes.") from None
    except (ValueError, RecursionError, BadRequest, MultiPartParserError, SuspiciousOperation):
        raise Unreadable from None
    if not isinstance(fields, dict):
        raise Unreadable
    return fields
