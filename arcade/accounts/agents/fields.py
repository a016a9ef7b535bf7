"""A request's fields, however they were sent, for the few places that cannot use a schema."""

import json
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError

from arcade.errors import Refusal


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
