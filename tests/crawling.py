"""Goes round the site as one viewer, by the links and forms that its pages show them."""

import html
import re
from collections import Counter, defaultdict, deque
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, urldefrag, urlencode, urljoin, urlsplit

from django.db import transaction
from django.test import Client

from tests.discord.flows import LOGIN, sign_in
from tests.replies import unpacked_body

VOID_TAGS = {"br", "hr", "img", "input", "link", "meta", "wbr"}
MOST_ALIKE = 3  # Addresses that differ only in their numbers, or their query's values.


@dataclass
class Form:
    attributes: dict
    fields: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    """Its links, pictures and forms, less those that wait for a script to show them."""

    def __init__(self, text):
        super().__init__()
        self.links, self.forms, self.open_tags, self.form, self.select = [], [], [], None, None
        self.by_form_id = defaultdict(list)  # Buttons that stand outside their form.
        self.feed(text)
        for form in self.forms:
            form.buttons += self.by_form_id[form.attributes.get("id")]

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        # A form that is hidden whole is a tab's, or has its buttons elsewhere.
        is_hidden = "disabled" in given or ("hidden" in given and tag != "form")
        is_hidden |= tag == "dialog" or any(hidden for _, hidden in self.open_tags)
        if tag not in VOID_TAGS:
            self.open_tags.append((tag, is_hidden))
        if is_hidden:
            return
        if link := given.get({"a": "href", "img": "src"}.get(tag)):
            self.links.append(link)
        elif tag == "form":
            self.forms.append(form := Form(given))
            self.form = form
        elif "form" in given:
            self.by_form_id[given["form"]].append({given["name"]: given["value"]})
        elif self.form:
            self.note_control(tag, given)

    def note_control(self, tag, given):
        name, value = given.get("name"), given.get("value", "")
        if tag == "button" and given.get("type") != "button":
            self.form.buttons.append({name: value} if name else {})
        elif tag == "select":
            self.select = name
        elif tag == "option" and (self.select not in self.form.fields or "selected" in given):
            self.form.fields[self.select] = value
        elif name and given.get("type") not in ("checkbox", "radio"):
            self.form.fields[name] = value or ("Some words" if "required" in given else "")
        elif name and given.keys() & {"checked", "required"}:
            self.form.fields[name] = given.get("value", "on")

    def handle_endtag(self, tag):
        while tag in dict(self.open_tags) and self.open_tags.pop()[0] != tag:
            pass
        if tag == "form":
            self.form = None


def shape_of(address):
    parts = urlsplit(address)
    path = re.sub(r"[0-9a-f-]{36}|[0-9]+", "*", parts.path)
    return path, *sorted(name for name, _ in parse_qsl(parts.query))


class Crawl:
    """`texts` has each page that was reached, and `faults` each way that led nowhere."""

    def __init__(self, client, *starts):
        self.client, self.texts, self.faults = client, {}, []
        self.tried, self.signed_in_from = Counter(), set()
        self.to_visit = deque((start, "the start") for start in starts)
        client.raise_request_exception = False
        while self.to_visit:
            self.visit(*self.to_visit.popleft())

    def is_new(self, *shape, most=1):
        self.tried[shape] += 1
        return self.tried[shape] <= most

    def visit(self, address, source):
        # A duel's page differs by its kind, so each one is opened.
        most = 100 if address.startswith("/duels/") else MOST_ALIKE
        if not (self.is_new(address) and self.is_new(shape_of(address), most=most)):
            return
        response = self.client.get(address)
        if response.status_code in (302, 308):
            self.follow(response["Location"], address)
        elif self.arrive(response, address, source) and "text/html" in response["Content-Type"]:
            page = Page(response.text)
            for link in page.links:
                self.follow(link, address)
            for form in page.forms:
                for button in form.buttons:
                    self.press(form, button, address)

    def arrive(self, response, where, source):
        if response.status_code != 200:
            self.faults.append(f"{response.status_code} at {where}, from {source}")
        self.texts[where] = html.unescape(unpacked_body(response).decode(errors="replace"))
        return response.status_code == 200

    def follow(self, link, source):
        address = urldefrag(urljoin(source, link)).url
        if address.startswith(LOGIN):
            self.sign_in_and_back(address, source)
        elif address.startswith("/") and not address.startswith("/static/"):
            self.to_visit.append((address, source))

    def sign_in_and_back(self, link, source):
        if not self.is_new("sign-in", shape_of(source)[0], shape_of(unquote(link).split("=")[-1])):
            return
        with self.and_undo() as client:
            response = sign_in(client, link)
            if self.arrive(response, f"the end of {link}", source):
                self.signed_in_from.add(source)
                way = [address for address, _ in response.redirect_chain]
                if not (response.wsgi_request.user.is_person and source in way):
                    self.faults.append(f"Signing in at {source} led to {way}")

    def press(self, form, button, source):
        api, method = form.attributes.get("data-starts"), form.attributes.get("method", "get")
        action = urljoin(source, api or form.attributes.get("action") or source)
        values = form.fields | button
        if not api and method == "get":
            return self.follow(f"{urlsplit(action).path}?{urlencode(values)}", source)
        words = {name: shape_of(value) for name, value in values.items() if "csrf" not in name}
        if method == "dialog" or not self.is_new("form", shape_of(action), *words.items()):
            return None
        with self.and_undo() as client:
            if api:  # As start.js does.
                filled = {name: value for name, value in values.items() if value}
                response = client.post(action, filled, "application/json")
                if response.status_code < 300:
                    duel = response.json().get("id")
                    response = client.get(f"/duels/{duel}" if duel else "/")
            else:
                response = client.post(action, values, follow=True)
            return self.arrive(response, f"the end of {action} with {button}", source)

    @contextmanager
    def and_undo(self):
        """Any button is safe to press in a copy of the browser, when nothing is kept."""
        copy = Client(raise_request_exception=False)
        copy.cookies = deepcopy(self.client.cookies)
        with transaction.atomic():
            yield copy
            transaction.set_rollback(True)

    def where(self, text):
        return sorted(address for address, page in self.texts.items() if text in page)
