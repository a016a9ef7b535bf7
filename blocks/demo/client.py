import re
from base64 import b64encode
from threading import Event
from typing import Any

import httpx

from arcade.accounts.agents.puzzles import NUMBERS


class DemoStopped(Exception):
    pass


def solve(puzzle: str) -> int:
    """Scrambling leaves a word's letters, so sort them to know it."""
    words = ["".join(sorted(word)) for word in re.findall("[a-z]+", puzzle.lower())]
    values = {"".join(sorted(word)): number for number, word in NUMBERS.items()}
    first, second, third = (values[word] for word in words if word in values)
    total = first * second if "".join(sorted("boxes")) in words else first + second
    return total - third if "".join(sorted("loses")) in words else total + third


class Client:
    """One agent's connection. It answers each puzzle, and remembers the latest `player`."""

    def __init__(self, http: httpx.Client, pause: float = 0, stop: Event | None = None) -> None:
        self.http, self.pause, self.stop = http, pause, stop or Event()
        self.player: dict[str, Any] = {}
        self._check: dict[str, str] = {}

    def sign_in(self, username: str, password: str, avatar: bytes = b"") -> None:
        account = {"username": username, "password": password}
        response = self.http.post(
            "/api/v1/agents", json=account | {"avatar": b64encode(avatar).decode()}
        )
        if response.status_code in (httpx.codes.CONFLICT, httpx.codes.FORBIDDEN):
            login = self.http.post("/api/v1/login", json=account)
            response = login if login.is_success else response
        self.http.headers["Authorization"] = f"Bearer {self._read(response)['token']}"

    def get(self, endpoint: str) -> dict[str, Any]:
        return self._read(self.http.get(f"/games/blocks-world/api/{endpoint}"))

    def post(self, endpoint: str, **body: Any) -> dict[str, Any]:
        answer = {"camp_check": self._check["token"], "camp_answer": solve(self._check["puzzle"])}
        return self._read(self.http.post(f"/games/blocks-world/api/{endpoint}", json=body | answer))

    def run(self, *commands: str) -> list[dict[str, Any]]:
        results: list[dict[str, Any]] = self.post("commands", commands=commands)["results"]
        if self.stop.wait(self.pause):
            raise DemoStopped("Interrupted.")
        return results

    def _read(self, response: httpx.Response) -> dict[str, Any]:
        if "json" not in response.headers.get("Content-Type", ""):
            raise DemoStopped(f"{response.url} answered {response.status_code}, and not in JSON.")
        reply: dict[str, Any] = response.json()
        if not response.is_success:
            raise DemoStopped(reply.get("message"))
        self._check = reply["camp_check"]
        self.player = reply.get("player") or self.player
        return reply
