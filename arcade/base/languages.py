"""Which language a reader gets, and the catalogue that gives it to their page's scripts."""

import hashlib
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.urls import reverse
from django.utils import translation
from django.views.decorators.gzip import gzip_page
from django.views.i18n import JavaScriptCatalog

from arcade.base.english import Message
from arcade.base.static import KEPT_FOR_EVER
from arcade.base.types import Json

# Many HTTP libraries send an Accept-Language of their own, so a program's says nothing. Hosts'
# pages are in English too, as the manual is. A picture's address alone decides what a proxy keeps.
ENGLISH_UNLESS_ASKED = re.compile(r"/api/|^/(admin/|mcp)|\.(txt|md|png)$")
# These write 1,234.5 as Mexico does, where Spain writes 1.234,5. `es-419` is all of Latin America.
AS_IN_MEXICO = re.compile(r"es-(419|do|gt|hn|ni|pa|pe|pr|sv|us)\b", re.IGNORECASE)
SHARED_WORDS = {"es-mx": "es"}


def words_for(language: str) -> str:
    """The language whose words it uses. That is itself, unless only its numbers are its own."""
    return SHARED_WORDS.get(language, language)


def nearest(code: str | None) -> str | None:
    """The language that we have for such a code as `pt-PT`, `es-419` or `zh-CN`."""
    if AS_IN_MEXICO.match(code or ""):
        return "es-mx"
    try:
        return translation.get_supported_language_variant((code or "").lower())
    except LookupError:
        return None


def asked_for(request: HttpRequest) -> str | None:
    """Our scripts name their page's language, so that an old tab never mixes two. A socket and
    a catalogue's tag can send no header, and name it in the query."""
    return nearest(request.headers.get("X-Language") or request.GET.get("language"))


def in_query() -> dict[str, str]:
    """Asks for the reader's language, in an address that is English otherwise."""
    language = translation.get_language()
    return {} if language == settings.LANGUAGE_CODE else {"language": language}


def translated(text: str) -> str:
    """What `english` marked, in the reader's language. One with values must still be a Message."""
    if not (isinstance(text, Message) and text.values):
        return translation.gettext(text)
    one, many, count = text.forms[0], text.forms[-1], text.values.get("count", 0)
    form = translation.ngettext(one, many, count) if text.forms[1:] else translation.gettext(one)
    return form % (text.values | {"count": intcomma(count)})


class ChooseLanguage(LocaleMiddleware):
    """Otherwise it goes by Settings' cookie, and then by the browser."""

    def process_request(self, request: HttpRequest) -> None:
        is_english = ENGLISH_UNLESS_ASKED.search(request.path)
        language = asked_for(request) or (is_english and settings.LANGUAGE_CODE)
        if not language and settings.LANGUAGE_COOKIE_NAME not in request.COOKIES:
            language = AS_IN_MEXICO.match(request.headers.get("Accept-Language", "")) and "es-mx"
        if language:
            translation.activate(language)
            request.LANGUAGE_CODE = language
        else:
            super().process_request(request)


def compiled(language: str, domain: str) -> Path:
    locale = translation.to_locale(words_for(language))
    return Path(settings.LOCALE_PATHS[0], locale, "LC_MESSAGES", f"{domain}.mo")


@cache
def catalogue_url(language: str) -> str | None:
    """English has none. It is named for its contents, so that browsers may keep it for ever."""
    if not (path := compiled(language, "djangojs")).exists():
        return None
    version = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    return f"{reverse('catalogue')}?language={language}&version={version}"


def for_a_page() -> Json:
    """Each language goes by its own name, which Django's own tag would translate."""
    return {"catalogue": catalogue_url(translation.get_language()), "languages": settings.LANGUAGES}


@gzip_page
def catalogue(request: HttpRequest) -> HttpResponseBase:
    # Naming a package leaves out the admin's words.
    response = JavaScriptCatalog.as_view(packages=["arcade.site"])(request)
    if request.get_full_path() == catalogue_url(request.LANGUAGE_CODE):
        response["Cache-Control"] = KEPT_FOR_EVER
    return response
