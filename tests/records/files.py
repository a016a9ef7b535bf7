"""Writes test games as 2048verse does, and sends them."""

from io import BytesIO

from duels.game.rules import records, verse

API = "/api/v1/records"


def record_of(game):
    return records.GameRecord(game.size, game.start, game.moves)


def file_of(game):
    return verse.write(record_of(game)).encode("latin_1")


def upload(client, content, **options):
    return client.post(API, {"file": BytesIO(content)}, **options)
