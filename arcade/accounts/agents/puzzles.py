"""The check's word problems, and the tokens that name them.

A token is a signed, dated nonce, and its problem is drawn from a keyed hash of that nonce. So
handing out a puzzle stores nothing, and without the site's key a token says nothing of its answer.
"""

import re
import secrets
from datetime import timedelta
from random import Random
from typing import NamedTuple

from django.core.signing import TimestampSigner
from django.utils.crypto import salted_hmac

LIFETIME = timedelta(hours=1)

# No two words of a puzzle share their letters, so each has one reading however it is scrambled.
# "Three" is left out, because it can come out as "there".
NUMBERS = {
    2: "two", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine", 10: "ten",
    11: "eleven", 12: "twelve", 13: "thirteen", 14: "fourteen", 15: "fifteen", 16: "sixteen",
    17: "seventeen", 18: "eighteen", 19: "nineteen", 20: "twenty",
}  # fmt: skip
KEEPERS = ("robot", "wizard", "penguin", "pirate", "dragon", "farmer")
THINGS = ("tiles", "apples", "marbles", "buttons", "pebbles", "cookies")


class Problem(NamedTuple):
    text: str
    answer: int


def issue() -> dict[str, str]:
    nonce = secrets.token_hex(12)
    return {"puzzle": problem_for(nonce).text, "token": _signer().sign(nonce)}


def nonce_of(token: str) -> str:
    """Raises `SignatureExpired` for an old token, and `BadSignature` for one that is not ours."""
    return _signer().unsign(token.encode("ascii", "replace").decode(), max_age=LIFETIME)


def problem_for(nonce: str) -> Problem:
    dice = Random(salted_hmac("agents.problem", nonce, algorithm="sha256").digest())
    keeper, things = dice.choice(KEEPERS), dice.choice(THINGS)
    first, second = dice.sample(list(NUMBERS), 2)
    if dice.random() < 0.5:
        total = first + second
        start = f"has {NUMBERS[first]} {things} and buys {NUMBERS[second]} more"
    else:
        total = first * second
        start = f"has {NUMBERS[first]} boxes with {NUMBERS[second]} {things} in each"
    third = dice.choice([number for number in NUMBERS if number < total])
    verb, answer = dice.choice([("finds", total + third), ("loses", total - third)])
    text = (
        f"a {keeper} {start}, then {verb} {NUMBERS[third]} {things}. "
        f"how many {things} does it have now?"
    )
    return Problem(re.sub("[a-z]+", lambda word: _scramble(word[0], dice), text), answer)


def _scramble(word: str, dice: Random) -> str:
    """Shuffle the inner letters, and give every letter a case of its own."""
    letters = list(word)
    letters[1:-1] = dice.sample(letters[1:-1], len(letters[1:-1]))
    return "".join(letter.upper() if dice.random() < 0.5 else letter for letter in letters)


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="agents.token", sep=".")
