"""A stand-in for Discord: its OAuth endpoints over real HTTP, and its side of interactions."""

import itertools
import json
import secrets
import threading
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

GUILD, CHANNEL = "900000000000000001", "900000000000000002"
ADA = {"id": "1234567890123456789", "username": "ada", "global_name": "Ada", "avatar": None}
BO = {"id": "1234567890123456790", "username": "bo", "global_name": None, "avatar": None}


class DiscordStandIn:
    """`user` is who consents (None cancels). `profile_status` is what /users/@me answers."""

    def __init__(self):
        self.user = ADA
        self.profile_status = 200
        self.rate_limited_calls = 0
        self.authorizations, self.registered = [], []
        self.codes = {}
        self._key = Ed25519PrivateKey.generate()
        self._ids = itertools.count(10**18)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "DISCORD_BASE_URL": self.url,
            "DISCORD_CLIENT_ID": "42",
            "DISCORD_CLIENT_SECRET": "client-secret",
            "DISCORD_BOT_TOKEN": "bot-token",
            "DISCORD_PUBLIC_KEY": self._key.public_key().public_bytes_raw().hex(),
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def command(self, name="2048", user=ADA, opponent=None, **overrides):
        data = {"name": name, "type": 1}
        if opponent:
            data["options"] = [{"name": "opponent", "type": 6, "value": opponent["id"]}]
            data["resolved"] = {"users": {opponent["id"]: opponent}}
        return {
            "type": 2,
            "id": str(next(self._ids)),
            "guild_id": GUILD,
            "channel_id": CHANNEL,
            "channel": {"id": CHANNEL, "type": 0, "name": "games"},
            "member": {"user": user},
            "data": data,
            **overrides,
        }

    def sign(self, interaction, age=0):
        """The body and headers with which Discord would send it."""
        body, timestamp = json.dumps(interaction).encode(), str(int(time.time()) - age)
        signature = self._key.sign(timestamp.encode() + body).hex()
        return body, {"X-Signature-Ed25519": signature, "X-Signature-Timestamp": timestamp}


def link_in(answer):
    return answer["data"]["components"][0]["components"][0]["url"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, url = self.server.stand_in, urlsplit(self.path)
        if url.path == "/api/oauth2/authorize":
            query = dict(parse_qsl(url.query))
            stand_in.authorizations.append(query)
            code = secrets.token_hex(8)
            stand_in.codes[code] = (stand_in.user, query["redirect_uri"])
            verdict = {"code": code} if stand_in.user else {"error": "access_denied"}
            back = urlencode({**verdict, "state": query["state"]})
            return self._send(302, {}, Location=f"{query['redirect_uri']}?{back}")
        user = stand_in.codes.get(self.headers["Authorization"])
        if url.path != "/api/users/@me" or not user:
            return self._send(401, {"message": "401: Unauthorized"})
        status = stand_in.profile_status
        return self._send(status, user if status == 200 else {"message": "No"})

    def do_POST(self):
        stand_in = self.server.stand_in
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/api/oauth2/token":
            form = dict(parse_qsl(body))
            user, redirect_uri = stand_in.codes.pop(form["code"], (None, None))
            basic = "Basic " + b64encode(b"42:client-secret").decode()
            is_client = form.get("client_secret") == "client-secret"
            if form["redirect_uri"] != redirect_uri or not (
                is_client or self.headers["Authorization"] == basic
            ):
                return self._send(400, {"error": "invalid_grant"})
            token = secrets.token_hex(8)
            stand_in.codes[f"Bearer {token}"] = user
            return self._send(200, {"access_token": token, "token_type": "Bearer"})
        if self.path != "/api/v10/applications/42/commands":
            return self._send(404, {"message": "404: Not Found"})
        if self.headers["Authorization"] != "Bot bot-token":
            return self._send(401, {"message": "401: Unauthorized"})
        if stand_in.rate_limited_calls:
            stand_in.rate_limited_calls -= 1
            return self._send(429, {"retry_after": 0.05})
        stand_in.registered.append(json.loads(body))
        return self._send(201, {})

    def _send(self, status, content, **headers):
        body = json.dumps(content).encode()
        self.send_response(status)
        headers |= {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
