"""A stand-in for TypeSafe's API: a real HTTP server, whose answers are arithmetic, not Jev's."""

import json
import math
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import ValidationError
from typesafe_sdk._schemas.models import SystemOneRequest

from tests.standins.serving import Served


class JevStandIn(Served):
    """Use it as a context manager. Every attribute can be changed while it runs.

    `mode` is "ok", "nonsense" (200, with answers out of range), "hang" (until the mode changes),
    "trickle" (a byte at a time), an HTTP status, or bytes to send as the body of a 200.
    `models` are those that it knows, and without `has_credit` it refuses as TypeSafe is said to.
    `headers` go out with every reply. `requests` holds the parsed body of each authorised call.
    """

    def __init__(self, *, mode="ok", delay=0.0, key="stand-in-key", port=0):
        self.mode = mode
        self.delay = delay
        self.key = key
        self.models = {"jev-1.13.0", "jev-2.0.0", "jev-latest"}
        self.has_credit = True
        self.error_body = {"detail": "The stand-in was told to fail"}
        self.loses_fast = False  # It prefers the worst moves, and so spares a test hundreds.
        self.headers = {}
        self.requests = []
        self.closing = threading.Event()
        super().__init__(ThreadingHTTPServer(("127.0.0.1", port), _Handler))

    def __exit__(self, *exception):
        self.closing.set()
        super().__exit__(*exception)


def respond(request, loses_fast=False):
    """The body of a good reply to `request`."""
    answers = {}
    for name, question in request["questions"].items():
        direction, dimension = name.split("_")
        merit = _merit(request["state"]["candidates"][direction.lower()], dimension)
        grade = 4 * min(max(merit, 0), 1)
        answers[name] = _answer(4 - grade if loses_fast else grade, question["criteria"])
    usage = {"input_tokens": 200 + 90 * len(answers), "output_tokens": len(answers)}
    return {"model": request["model"], "answers": answers, "usage": usage}


def _merit(candidate, dimension):
    features, ahead = candidate["features"], candidate["lookahead"]
    order = features["monotonicity"] - features["roughness"] / 100
    if dimension == "merge":
        return 0.6 * order + 0.04 * features["equalNeighbours"] + 0.02 * features["emptyCells"]
    if dimension == "space" and ahead:
        return ahead["survival"] * math.sqrt(ahead["expectedEmptyCells"] / 15)
    if dimension == "space":
        return math.sqrt(features["emptyCells"] / 15)
    return 0.4 * features["largestInCorner"] + 0.6 * order


def _answer(centre, criteria):
    weights = [math.exp(-((grade - centre) ** 2)) for grade in range(5)]
    chances = [weight / sum(weights) for weight in weights]
    return {
        "type": "score",
        "score": round(sum(grade * chance for grade, chance in enumerate(chances)), 2),
        "confidence": round(max(chances), 2),
        "probabilities": {str(grade): round(chance, 2) for grade, chance in enumerate(chances)},
        "legend": {str(grade): text for grade, text in enumerate(criteria)},
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Clients give up, and get killed, on purpose.
            super().handle()

    def do_GET(self):
        stand_in = self.server.stand_in
        if self.path != "/v1/models":
            return self._send(404, {"detail": "Not found"})
        if self.headers["Authorization"] != f"Bearer {stand_in.key}":
            return self._send(401, {"detail": "Invalid API key"})
        about = {"description": "A stand-in", "release_date": "2026-01-01"}
        return self._send(200, {"models": [{"name": name, **about} for name in stand_in.models]})

    def do_POST(self):
        stand_in = self.server.stand_in
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path != "/v1/systemone":
            return self._send(404, {"detail": "Not found"})
        if self.headers["Authorization"] != f"Bearer {stand_in.key}":
            return self._send(401, {"detail": "Invalid API key"})
        try:
            SystemOneRequest.model_validate_json(body)  # Generated from TypeSafe's own OpenAPI.
        except ValidationError as error:
            problems = [{"loc": found["loc"], "msg": found["msg"]} for found in error.errors()]
            return self._send(422, {"detail": problems})
        request = json.loads(body)
        if request["model"] not in stand_in.models:
            return self._send(400, {"detail": {"message": f"Unknown model: {request['model']}"}})
        if not stand_in.has_credit:
            return self._send(402, {"error": {"message": "Acme Ltd has run out of credits"}})
        stand_in.requests.append(request)
        stand_in.closing.wait(stand_in.delay)
        while stand_in.mode == "hang" and not stand_in.closing.wait(0.02):
            pass
        mode = stand_in.mode
        if isinstance(mode, int):
            return self._send(mode, stand_in.error_body)
        if isinstance(mode, bytes):
            return self._send(200, mode)
        reply = respond(request, stand_in.loses_fast)
        if mode == "nonsense":
            for answer in reply["answers"].values():
                answer["score"] = 17
        return self._send(200, reply)

    def _send(self, status, body):
        stand_in = self.server.stand_in
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        headers = {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            "x-typesafe-request-id": f"stand-in-{len(stand_in.requests)}",
        }
        for name, value in (headers | stand_in.headers).items():
            self.send_header(name, value)
        self.end_headers()
        while body and stand_in.mode == "trickle" and not stand_in.closing.wait(0.02):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body)

    def log_message(self, *args):
        pass
