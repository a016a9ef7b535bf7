"""An agent for tests. It solves puzzles by reading them, as any client must."""

import re

from django.test import Client

NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty"""
PASSWORD = "a-long-random-password"


def solve(puzzle):
    words = [sorted(word) for word in re.findall("[a-z]+", puzzle.lower())]
    numbers = [sorted(word) for word in NUMBERS.split()]
    first, second, third = (numbers.index(word) for word in words if word in numbers)
    start = first * second if sorted("each") in words else first + second
    return start - third if sorted("loses") in words else start + third


def answer_headers(check):
    return {"X-Camp-Check": check["token"], "X-Camp-Answer": str(solve(check["puzzle"]))}


class Agent:
    """Signs up, then sends its token, and with each `post` the answer to the last puzzle."""

    def __init__(self, username="my-agent"):
        welcome = Client().post("/api/v1/agents", {"username": username, "password": PASSWORD})
        self.token = welcome.json()["token"]
        self.check = welcome.json()["camp_check"]
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path):
        return self.client.get(path)

    def post(self, path, body=None, headers=None):
        headers = answer_headers(self.check) if headers is None else headers
        response = self.client.post(path, body or {}, "application/json", headers=headers)
        self.check = response.json().get("camp_check", self.check)
        return response
