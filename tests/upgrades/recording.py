"""For each release's `make.py`, on that release's code, once Django is set up."""

import json
import lzma
import os
import subprocess

from answers import gist
from django.db import connection

from tests.duels.players import body_of


def ask(browser, path):
    response = browser.client.get(path)
    body = body_of(response) if response.streaming else response.content
    return gist(path, response.status_code, body)


def credentials(browser):
    if cookie := browser.client.cookies.get("sessionid"):
        return {"Cookie": f"sessionid={cookie.value}"}
    token = browser.client.defaults.get("HTTP_AUTHORIZATION")
    return {"Authorization": token} if token else {}


def dump():
    if connection.vendor == "sqlite":
        return "\n".join(connection.connection.iterdump())
    command = ["pg_dump", "--no-owner", "--rows-per-insert=500", os.environ["DATABASE_URL"]]
    lines = subprocess.check_output(command, text=True).splitlines()
    return "\n".join(line for line in lines if not line.startswith("\\"))  # Those are for psql.


def write(folder, browsers, questions, **record):
    record["answers"] = [[who, path, ask(browsers[who], path)] for who, path in questions]
    record["callers"] = {who: credentials(browser) for who, browser in browsers.items()}
    for suffix, text in {"json": json.dumps(record), "sql": dump()}.items():
        file = folder / f"{connection.vendor}.{suffix}.xz"
        file.write_bytes(lzma.compress(text.encode(), preset=9))
