"""A stand-in for Discord, over real HTTP. It refuses what Discord's docs say that it refuses."""

import itertools
import json
import re
import secrets
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.standins.serving import Served

GUILD, CHANNEL = "900000000000000001", "900000000000000002"
ADMINISTRATOR, MANAGE_SERVER, MANAGE_EVENTS = 1 << 3, 1 << 5, 1 << 33
VIEW_CHANNEL, SEND_MESSAGES, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 38
BUTTON, MENU = 2, 3
HOST = {"id": "1234567890123456700", "username": "host"}
ADA = {"id": "1234567890123456789", "username": "ada", "global_name": "Ada", "avatar": None}
BO = {"id": "1234567890123456790", "username": "bo", "global_name": None, "avatar": None}


class DiscordStandIn(Served):
    """`user` is who consents (None cancels). `profile_status` is what /users/@me answers.

    `application` is what the portal holds. `late` has the messages sent after each deferral.
    """

    def __init__(self):
        self.user = ADA
        self.profile_status = 200
        self.rate_limited_calls = 0
        self.rate_limit = ({"message": "You are being rate limited.", "retry_after": 0}, 0)
        self.late = {}
        self.messages = []  # The bot's, each with its `channel` and number of `edits`.
        self.channel_refusal = None  # A status and a body.
        self.forums = set()
        self.archived, self.locked = set(), set()  # Threads.
        self.trust = True  # As httpx's `verify`, for a site on https.
        self.lost_replies = 0  # Posts that arrive, but are answered with a 502.
        self.authorizations, self.registered = [], []
        self.codes, self.instances = {}, {}
        self._key = Ed25519PrivateKey.generate()
        self._ids = itertools.count(10**18)
        super().__init__(ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
        self.env = {
            "DISCORD_BASE_URL": self.url,
            "DISCORD_CLIENT_ID": "42",
            "DISCORD_CLIENT_SECRET": "client-secret",
            "DISCORD_BOT_TOKEN": "bot-token",
            "DISCORD_PUBLIC_KEY": self._key.public_key().public_bytes_raw().hex(),
        }
        self.application = {
            "id": "42",
            "verify_key": self.env["DISCORD_PUBLIC_KEY"],
            "redirect_uris": [],
            "interactions_endpoint_url": None,
            "owner": {"id": HOST["id"]},
        }

    def restore(self, messages):
        """Those that the bot posted to another stand-in, so that it can edit them."""
        self.messages = messages
        self._ids = itertools.count(max(int(each["id"]) for each in messages) + 1)

    def command(self, name="2048", user=ADA, opponent=None, options=None, **overrides):
        given = [{"name": key, "value": value} for key, value in (options or {}).items()]
        data = {"name": name, "type": 1, "options": given}
        if opponent:
            data["options"] = [{"name": "opponent", "type": 6, "value": opponent["id"]}]
            data["resolved"] = {"users": {opponent["id"]: opponent}}
        return {
            "type": 2,
            "id": str(next(self._ids)),
            "application_id": "42",
            "token": secrets.token_urlsafe(),
            "guild_id": GUILD,
            "channel_id": CHANNEL,
            "channel": {"id": CHANNEL, "type": 0, "name": "games"},
            "member": {"user": user},
            "app_permissions": str(VIEW_CHANNEL | SEND_MESSAGES | SEND_IN_THREADS),
            "data": data,
            **overrides,
        }

    def as_manager(self, **options):
        member = {"user": ADA, "permissions": str(0x20 | 1 << 40)}
        return self.command("2048-settings", options=options, member=member)

    def launch(self, user=ADA, instance_id="i-1", application_id="42", **location):
        """Join a launch, and give what the SDK would tell the Activity's page."""
        location = {"kind": "gc", "guild_id": GUILD, "channel_id": CHANNEL} | location
        new = {
            "application_id": "42",
            "instance_id": instance_id,
            "location": location,
            "users": [],
        }
        self.instances.setdefault(instance_id, new)["users"].append(user["id"])
        code = secrets.token_hex(8)
        if application_id == "42":  # Another application's code is unknown to this one.
            self.codes[code] = (user, None)
        return {"code": code, "instance_id": instance_id}

    def press(self, button, user=ADA, **overrides):
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return self.command(user=user, type=3, data=data, **overrides)

    def use(self, message, component, value=None, user=ADA, **overrides):
        """Press one of a message's buttons, or choose `value` from one of its menus."""
        data = {"custom_id": component["custom_id"], "component_type": component["type"]}
        if component["type"] == MENU:
            assert value in [option["value"] for option in component["options"]]
            data["values"] = [value]
        shown = message.get("data", message)
        return self.command(user=user, type=3, data=data, message=shown, **overrides)

    def typing(self, name, option, text):
        data = {"name": name, "options": [{"name": option, "value": text, "focused": True}]}
        return self.command(type=4, data=data)

    def sign(self, interaction, age=0):
        """The body and headers with which Discord would send it."""
        body, timestamp = json.dumps(interaction).encode(), str(int(time.time()) - age)
        signature = self._key.sign(timestamp.encode() + body).hex()
        return body, {"X-Signature-Ed25519": signature, "X-Signature-Timestamp": timestamp}

    def accepts_endpoint(self, url):
        """It must answer a signed ping, and refuse a forged one."""
        body, headers = self.sign({"type": 1})
        try:
            good, bad = (
                httpx.post(url, content=each, headers=headers, verify=self.trust)
                for each in (body, body + b" ")
            )
        except httpx.HTTPError:
            return False
        return (good.is_success and good.json(), bad.status_code) == ({"type": 1}, 401)

    def interact(self, site, interaction):
        """Send it to a live site, with Discord's own deadline."""
        body, headers = self.sign(interaction)
        url = f"{site.url}/discord/interactions"
        answer = httpx.post(url, content=body, headers=headers, timeout=3, verify=self.trust).json()
        assert is_valid_answer(answer, interaction)
        if answer["type"] == 5:
            self.late[interaction["token"]] = [{"loading": True, **answer.get("data", {})}]
        if answer["type"] == 6:  # Then the original is the message that holds the component.
            self.late[interaction["token"]] = [interaction["message"]]
        return answer


def is_valid_answer(answer, interaction):
    if answer["type"] in (6, 7) and interaction["type"] != 3:
        return False
    if answer["type"] == 8:
        choices = answer["data"]["choices"]
        texts = [choice[field] for choice in choices for field in ("name", "value")]
        return len(choices) <= 25 and all(0 < len(text) <= 100 for text in texts)
    return answer["type"] not in (4, 7) or is_valid_message(answer["data"])


def is_valid_message(message):
    mentions = message.get("allowed_mentions", {})
    rows = [row["components"] for row in message.get("components", [])]
    ids = [each["custom_id"] for row in rows for each in row if "custom_id" in each]
    return (
        0 < len(message.get("content", "")) <= 2000
        and not ("users" in mentions.get("parse", []) and mentions.get("users"))
        and len(mentions.get("users", [])) <= 100
        and len(rows) <= 5
        and len(ids) == len(set(ids))
        and all(map(is_valid_row, rows))
    )


def is_valid_row(row):
    if [each["type"] for each in row] == [MENU]:
        return is_valid_menu(row[0])
    return 0 < len(row) <= 5 and all(
        each["type"] == BUTTON and is_valid_button(each) for each in row
    )


def is_valid_menu(menu):
    options = menu["options"]
    texts = [menu["custom_id"], *(each[field] for each in options for field in ("label", "value"))]
    return (
        0 < len(options) <= 25
        and len({each["value"] for each in options}) == len(options)
        and sum(each.get("default", False) for each in options) <= 1
        and all(0 < len(text) <= 100 for text in texts)
        and len(menu.get("placeholder", "")) <= 150
    )


def is_valid_button(button):
    field, longest = ("url", 512) if button["style"] == 5 else ("custom_id", 100)
    has_one = button.keys() & {"url", "custom_id"} == {field}
    is_absolute = button.get("url", "http").startswith("http")
    return has_one and is_absolute and len(button[field]) <= longest and len(button["label"]) <= 80


def is_valid_command(command):
    return all(
        re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"])
        and all(
            0 < len(words) <= 100
            for words in (part["description"], *part.get("description_localizations", {}).values())
        )
        for part in (command, *command.get("options", []))
    )


def holding(permissions, user=ADA):
    """An interaction's `member`."""
    return {"user": user, "permissions": str(permissions)}


def buttons_in(answer):
    return answer.get("data", answer)["components"][0]["components"]


def menus_in(answer):
    rows = answer.get("data", answer).get("components", [])
    firsts = (row["components"][0] for row in rows)
    return {each["placeholder"]: each for each in firsts if each["type"] == MENU}


def link_in(answer):
    return buttons_in(answer)[0]["url"]


def path_in(answer):
    """Where a public message's button leads."""
    return buttons_in(answer)[0]["custom_id"].removeprefix("web")


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        self.stand_in, url = self.server.stand_in, urlsplit(self.path)
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        if url.path == "/api/oauth2/authorize":  # A page, which browsers open.
            return self.authorize(dict(parse_qsl(url.query)))
        if not re.fullmatch(r"DiscordBot \(\S+, \S+\).*", self.headers["User-Agent"] or ""):
            return self._send(403, b"<html>Blocked</html>")
        if not url.path.startswith("/api/v10/"):
            return self._send(400, {"message": "Invalid API version", "code": 50041})
        if self.stand_in.rate_limited_calls:
            self.stand_in.rate_limited_calls -= 1
            body, seconds = self.stand_in.rate_limit
            return self._send(429, body, **{"Retry-After": seconds})
        match self.command, *url.path.split("/")[3:]:
            case "POST", "oauth2", "token":
                return self._send(*self.grant())
            case "GET", "users", "@me":
                return self._send(*self.profile())
            case method, "applications", *path:
                return self._send(*self.as_bot(method, *path))
            case method, "channels" | "guilds" as kind, key, *path:
                return self._send(*self.in_server(method, kind, key, path))
            case method, "webhooks", "42", token, *path if token in self.stand_in.late:
                return self._send(*self.send_late(method, self.stand_in.late[token], path))
        return self._send(404, {"message": "404: Not Found"})

    do_GET = do_POST = do_PATCH = do_DELETE = respond  # noqa: N815

    def authorize(self, query):
        self.stand_in.authorizations.append(query)
        if (query["client_id"], query["response_type"]) != ("42", "code"):
            return self._send(400, {"error": "invalid_request"})
        code = secrets.token_hex(8)
        self.stand_in.codes[code] = (self.stand_in.user, query["redirect_uri"])
        verdict = {"code": code} if self.stand_in.user else {"error": "access_denied"}
        back = urlencode({**verdict, "state": query["state"]})
        return self._send(302, {}, Location=f"{query['redirect_uri']}?{back}")

    def grant(self):
        if self.headers["Content-Type"] != "application/x-www-form-urlencoded":
            return 400, {"error": "invalid_request"}
        form = dict(parse_qsl(self.body))
        basic = "Basic " + b64encode(b"42:client-secret").decode()
        posted = (form.get("client_id"), form.get("client_secret"))
        if posted != ("42", "client-secret") and self.headers["Authorization"] != basic:
            return 401, {"error": "invalid_client"}
        token = secrets.token_hex(8)
        if form["grant_type"] != "client_credentials":
            user, redirect_uri = self.stand_in.codes.pop(form["code"], (None, None))
            if not user or form.get("redirect_uri") != redirect_uri:
                return 400, {"error": "invalid_grant"}
            self.stand_in.codes[f"Bearer {token}"] = user
        return 200, {"access_token": token, "token_type": "Bearer"}

    def profile(self):
        if not (user := self.stand_in.codes.get(self.headers["Authorization"])):
            return 401, {"message": "401: Unauthorized"}
        status = self.stand_in.profile_status
        return status, user if status == 200 else {"message": "No"}

    def as_bot(self, method, *path):
        if self.headers["Authorization"] != "Bot bot-token":
            return 401, {"message": "401: Unauthorized"}
        if path == ("@me",) and method == "PATCH":
            url = json.loads(self.body)["interactions_endpoint_url"]
            if not self.stand_in.accepts_endpoint(url):
                return 400, {"message": "Invalid Form Body", "code": 50035}
            self.stand_in.application["interactions_endpoint_url"] = url
        if path == ("@me",):
            return 200, self.stand_in.application
        if path[:2] == ("42", "activity-instances"):
            instance = self.stand_in.instances.get(path[2])
            return (200, instance) if instance else (404, {"message": "404: Not Found", "code": 0})
        if path != ("42", "commands"):
            return 403, {"message": "Missing Access", "code": 50001}
        if method == "GET":
            return 200, self.stand_in.registered
        if not is_valid_command(command := json.loads(self.body)):
            return 400, {"message": "Invalid Form Body", "code": 50035}
        others = [each for each in self.stand_in.registered if each["name"] != command["name"]]
        self.stand_in.registered[:] = [*others, command]
        return 201, command

    def in_server(self, method, kind, key, path):
        discord = self.stand_in
        if self.headers["Authorization"] != "Bot bot-token":
            return 401, {"message": "401: Unauthorized"}
        if kind == "guilds":
            return 200, {"id": key, "name": "Tile Club"}
        if discord.channel_refusal:
            return discord.channel_refusal
        if key in discord.forums:
            return 400, {"message": "Cannot send messages in a non-text channel", "code": 50008}
        if method == "DELETE":
            discord.messages[:] = [old for old in discord.messages if old["id"] != path[1]]
            return 204, b""
        if key in discord.locked and not path:
            return 403, {"message": "Missing Access", "code": 50001}
        if not path and json.loads(self.body) == {"archived": False}:
            discord.archived.discard(key)
            return 200, {"id": key}
        if key in discord.archived and method == "PATCH":
            return 400, {"message": "Thread is archived", "code": 50083}
        if not is_valid_message(message := json.loads(self.body)):
            return 400, {"message": "Invalid Form Body", "code": 50035}
        if method == "PATCH":
            for old in discord.messages:
                if (old["channel"], ["messages", old["id"]]) == (key, path):
                    del old["allowed_mentions"]  # An edit does not inherit them.
                    old.update(message, edits=old["edits"] + 1)
                    return 200, old
            return 404, {"message": "Unknown Message", "code": 10008}
        if len(message.get("nonce", "")) > 25:
            return 400, {"message": "Invalid Form Body", "code": 50035}
        repeated = [old for old in discord.messages if old.get("nonce") == message.get("nonce")]
        if not (repeated and message.get("enforce_nonce")):
            repeated = [message | {"id": str(next(discord._ids)), "channel": key, "edits": 0}]
            discord.messages += repeated
        if discord.lost_replies:
            discord.lost_replies -= 1
            return 502, b"<html>Bad gateway</html>"
        return 200, repeated[0]

    def send_late(self, method, messages, path):
        if not is_valid_message(message := json.loads(self.body)):
            return 400, {"message": "Invalid Form Body", "code": 50035}
        if (method, path) not in [("PATCH", ["messages", "@original"]), ("POST", [])]:
            return 404, {"message": "404: Not Found"}
        if method == "PATCH" or "loading" in messages[0]:  # A first follow-up is an edit too.
            messages[0] = message | {"flags": messages[0].get("flags")}
        else:
            messages.append(message)
        return 200, message

    def _send(self, status, content, **headers):
        is_page = isinstance(content, bytes)
        body = content if is_page else json.dumps(content).encode()
        self.send_response(status)
        kind = "text/html" if is_page else "application/json"
        for name, value in (headers | {"Content-Type": kind, "Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
