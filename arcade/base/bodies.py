"""Reads a request's body for the whole API, or says why it cannot."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qs

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError
from django.utils.http import parse_header_parameters

from arcade.base.errors import Refusal

OPENS_AS_JSON = re.compile(rb"\W*?[{\[]")
NOT_UTF_8 = "it is not UTF-8. Send UTF-8, or name its charset in the Content-Type header."
NOT_AN_OBJECT = 'it must be a JSON object, {"name": "value"}, or a form.'


class TooLarge(Refusal):
    status = 413
    code = "too_large"

    def __init__(self) -> None:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        super().__init__(f"A request's body, less its files, may have at most {most:,} bytes.")


class Unreadable(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The request's body cannot be read: {cause}")


class NotAnObject(Unreadable):
    """Sound JSON of the wrong shape, which has the status of a bad field."""

    status = 422
    code = "invalid_request"


def with_stated_length(application: Callable) -> Callable:
    """ASGI middleware. Django takes a multipart form with no Content-Length, as when it is sent
    in chunks, for an empty one. It reads a whole body before the headers, so one can be added."""

    async def measured(scope: Any, receive: Any, send: Any) -> None:
        headers, length = list(scope["headers"]), 0

        async def receive_and_measure() -> Any:
            nonlocal length
            message = await receive()
            length += len(message.get("body", b""))
            if length and not message.get("more_body") and b"content-length" not in dict(headers):
                headers.append((b"content-length", b"%d" % length))
            return message

        await application(scope | {"headers": headers}, receive_and_measure, send)

    return measured


def with_readable_type(application: Callable) -> Callable:
    """ASGI middleware. Django parses a Content-Type before any of its own handling of errors."""

    async def checked(scope: Any, receive: Any, send: Any) -> None:
        stated = b",".join(value for name, value in scope["headers"] if name == b"content-type")
        try:
            parse_header_parameters(stated.decode("latin-1"))
        except (ValueError, LookupError):
            body = json.dumps(Unreadable("its Content-Type is malformed.").as_json()).encode()
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 400, "headers": headers})
            await send({"type": "http.response.body", "body": body})
        else:
            await application(scope, receive, send)

    return checked


def fields_of(request: HttpRequest) -> dict[str, Any]:
    if request.headers.get("Content-Encoding", "identity") != "identity":
        raise Unreadable("it is compressed. Send it with no Content-Encoding.")
    try:
        fields = _parse(request)
    except RequestDataTooBig:
        raise TooLarge from None
    except UnicodeError:
        raise Unreadable(NOT_UTF_8) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"it is not valid JSON at {place}. Check its quotes and commas.") from None
    except (BadRequest, MultiPartParserError, SuspiciousOperation) as error:
        raise Unreadable(str(error)) from None
    except (ValueError, LookupError, RecursionError):
        raise Unreadable(NOT_AN_OBJECT) from None
    if not isinstance(fields, dict):
        raise NotAnObject(NOT_AN_OBJECT)
    return fields


def _parse(request: HttpRequest) -> object:
    if request.content_type == "multipart/form-data":
        if not (request.POST or request.FILES):
            raise Unreadable("no form field lies within the boundary that its Content-Type names.")
        if any("\ufffd" in str(value) for value in request.POST.values()):  # Django's stand-in.
            raise Unreadable(NOT_UTF_8)
        return _unwrap(request.POST.lists()) | request.FILES.dict()
    body, charset = request.body, request.encoding or "utf-8"
    # `curl -d '{…}'` calls its JSON a form, so the body decides, and not the header.
    is_form = request.content_type == "application/x-www-form-urlencoded"
    if is_form and not OPENS_AS_JSON.match(body):
        form = parse_qs(
            body.decode(charset).strip("&"),
            keep_blank_values=True,
            strict_parsing=True,
            encoding=charset,
            errors="strict",
            max_num_fields=settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        )
        return _unwrap(form.items())
    # Given bytes, `json` itself knows UTF-8, UTF-16 and their byte order marks.
    is_unicode = charset.lower().startswith("utf")
    return json.loads(body if is_unicode else body.decode(charset)) if body else {}


def _unwrap(form: Iterable[tuple[str, list[Any]]]) -> dict[str, Any]:
    """A field that is repeated is a list."""
    return {name: values[0] if len(values) == 1 else values for name, values in form}
