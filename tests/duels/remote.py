"""Plays a live site as a program would: over real HTTP and a real websocket."""

import json

import httpx
from websockets.sync.client import connect

from tests.duels.players import is_playing, short_lived_move


class Remote:
    def __init__(self, site, cookies=None):
        self.site = site
        # No connection is kept, so that none outlives a server that a test kills.
        self.http = httpx.Client(
            base_url=site.url, cookies=cookies, timeout=30, headers={"Connection": "close"}
        )
        self.http.get("/")
        self.duel = None

    @property
    def path(self):
        return f"/api/v1/duels/{self.duel['id']}"

    def send(self, path, **body):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        self.duel = self.http.post(path, json=body, headers=headers).raise_for_status().json()
        return self.duel

    def start(self, opponent="engine", **terms):
        return self.send("/api/v1/duels", opponent=opponent, **terms)

    def post(self, action, **body):
        return self.send(f"{self.path}/{action}", **body)

    def join(self, challenge):
        return self.send(f"/api/v1/duels/{challenge['id']}/join", invite=challenge["invite"])

    def look(self):
        self.duel = self.http.get(self.path).raise_for_status().json()
        return self.duel

    def connect(self, duel=None, origin=None):
        return self.open(f"/ws/duels/{(duel or self.duel)['id']}", origin)

    def open(self, path, origin=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        return connect(
            self.site.socket_url + path,
            origin=origin or self.site.url,
            additional_headers={"Cookie": cookie},
            max_queue=None,
        )

    def move(self, socket, count=1):
        for _ in range(count):
            if is_playing(self.duel):
                round_ = self.duel["you"]["round"]
                send(socket, type="move", round=round_, direction=short_lived_move(self.duel))
                self.duel = hear(socket, lambda heard, sent=round_: heard["you"]["round"] > sent)
        return self.duel


def send(socket, **message):
    socket.send(json.dumps(message))


def hear(socket, until=lambda message: True):
    while not until(message := json.loads(socket.recv(timeout=30))):
        pass
    return message
