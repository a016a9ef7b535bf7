"""A stand-in for an OpenAI-compatible server: real HTTP, but its answers are no model's."""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.standins.serving import Served


class Reply(NamedTuple):
    body: dict | bytes
    status: int = 200
    headers: tuple = ()


def legal_in(question):
    return re.search(r"Legal moves: (.*)", question)[1].split(", ")


def first_legal(question):
    return f"Move: {legal_in(question)[0]}"


def last_legal(question):
    return f"<think>Move: up?</think>I would go **{legal_in(question)[-1].title()}**."


def said(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": 200, "completion_tokens": 5}
    choices = [choice | {"index": 0, "finish_reason": finish_reason}]
    return Reply({"model": "stand-in", "choices": choices, "usage": usage})


def refused(status, message, *headers, **more):
    return Reply({"error": {"message": message, **more}}, status, headers)


class ModelsStandIn(Served):
    """Use it as a context manager.

    `models` has a function for each name, which turns a question into a text or a `Reply`. Any
    `Reply` in `script` goes out first. `requests` holds the parsed body of each authorised call.
    From the request numbered `holds_from`, it answers only once `released` is set.
    """

    def __init__(self, key=None):
        self.key = key
        self.models = {"first": first_legal, "Org/Last:1b": last_legal}
        self.script = deque()
        self.requests = []
        self.delay = 0
        self.holds_from = None
        self.released = threading.Event()
        self.busy = self.most_busy = 0
        self.lock = threading.Lock()
        server = _Server(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        server.server_bind()  # It has its port, but refuses connections until it is entered.
        super().__init__(server)
        self.url += "/v1"

    def __enter__(self):
        self._server.server_activate()
        return super().__enter__()

    def __exit__(self, *exception):
        self.released.set()
        super().__exit__(*exception)

    @property
    def questions(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            self.busy += 1
            self.most_busy = max(self.most_busy, self.busy)
            is_held = self.holds_from is not None and len(self.requests) > self.holds_from
            scripted = self.script.popleft() if self.script else None
        self.released.wait(None if is_held else self.delay)
        with self.lock:
            self.busy -= 1
        if request["model"] not in self.models:
            return refused(404, f"model '{request['model']}' not found")
        answer = scripted or self.models[request["model"]](request["messages"][0]["content"])
        return said(answer) if isinstance(answer, str) else answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Clients get killed on purpose.
            super().handle()

    def do_POST(self):
        stand_in, sent = self.server.stand_in, self.headers["Authorization"]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            reply = Reply(b"404 page not found", 404)
        elif stand_in.key and sent != f"Bearer {stand_in.key}":
            reply = refused(401, f"Incorrect API key provided: {sent}")
        else:
            reply = stand_in.answer(request)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        usual = ("Content-Type", "application/json"), ("Content-Length", len(body))
        for name, value in (*usual, *reply.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass
