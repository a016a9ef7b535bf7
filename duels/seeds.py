"""Keeps the seeds of unfinished duels unreadable to anyone who has only the database."""

import secrets
from base64 import b64decode, b64encode
from functools import cache
from hashlib import sha256

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings

from duels.game.rules.spawns import SEED_BYTES

NONCE_BYTES = 12


@cache
def _cipher(key: str) -> AESGCM:
    return AESGCM(sha256(key.encode()).digest())


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


def seal(seed: bytes) -> str:
    nonce = secrets.token_bytes(NONCE_BYTES)
    return b64encode(nonce + _cipher(settings.ARCADE_SEED_KEY).encrypt(nonce, seed, None)).decode()


def unseal(sealed: str, key: str = "") -> bytes:
    """By the site's key, unless one is given. A wrong key raises cryptography's `InvalidTag`."""
    raw, cipher = b64decode(sealed), _cipher(key or settings.ARCADE_SEED_KEY)
    return cipher.decrypt(raw[:NONCE_BYTES], raw[NONCE_BYTES:], None)
