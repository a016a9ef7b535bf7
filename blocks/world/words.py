"""Reads a command's arguments the way language models really type them."""

import json
import math
import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches

from arcade.base.text import one_line
from blocks.world.errors import BadSyntax, CommandFailed
from blocks.world.geometry import WORLD, Point
from blocks.world.tables import DYES, ID, ITEMS
from blocks.world.variants import plain_name

_WOODS = ("oak", "spruce", "birch", "jungle", "acacia", "dark_oak", "wood", "wooden")
_FAMILIAR = {
    "air": ["cave_air"],
    "log": ["wood", "tree", "trunk", "tree_trunk", *(f"{wood}_log" for wood in _WOODS), "oak_wood"],
    "planks": [f"{wood}_plank" for wood in _WOODS],
    "leaves": ["leaf", *(f"{wood}_leaves" for wood in _WOODS)],
    "sapling": [f"{wood}_sapling" for wood in _WOODS],
    "flower": ["poppy", "dandelion", "rose"],
    "grass": ["grass_block"],
    "snow": ["snow_block"],
    "clay": ["clay_ball"],
    "cobblestone": ["cobble"],
    "glass": ["glass_pane", "glass_block"],
    "bricks": ["brick_block"],
    "pickaxe": ["pick", "wood_pickaxe", "wooden_pickaxe", "stone_pickaxe", "iron_pickaxe"],
    "iron_ingot": ["iron", "ingot"],
    "lapis": ["lapis_lazuli"],
    "concrete": ["grey_concrete", "gray_concrete"],
    "torch": ["wall_torch"],
    "sign": ["oak_sign"],
    **{f"{dye}_concrete": [f"concrete_{dye}"] for dye in DYES},
}
THINGS = [*ID, *ITEMS]


def _stem(name: str) -> str:
    """What is left of a name without its case, prefix, separators and plural."""
    letters = re.sub(r"[\s_-]", "", name.lower().removeprefix("minecraft:"))
    return re.sub(r"(?<=ch|ss)es$|(?<!s)s$", "", letters)


_NAMES = {_stem(thing): thing for thing in THINGS} | {
    _stem(other): thing for thing, others in _FAMILIAR.items() for other in others
}
_NUMBER = r"[+-]?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)"
COORDINATE = rf"(?:~(?:{_NUMBER})?|{_NUMBER})"
is_coordinate = re.compile(COORDINATE).fullmatch
_COUNT = re.compile(r"x?([+-]?[0-9]{1,9})x?")
_AXIS = re.compile(r"\b([xyz])[12]?\s?[=:]")
_LABEL = re.compile(r"\b(?:count|amount|quantity|item|block|mode|radius|username)\s?[=:]")
_PUNCTUATION = re.compile(r"""[,;()\[\]{}<>"'`]""")
FILLER = {"a", "an", "at", "for", "from", "nearby", "nearest", "of", "radius", "the", "to", "with"}
_TAG = re.compile(r"#minecraft:|\breplace #\w")
_NBT = re.compile(r"(?:[\w\]]|replace )\{(?!\}|\W?x\W)")
_SELECTOR = re.compile(r"@[a-z]")  # A username is longer.
_NO_CARETS = "You face no direction here, so ^ means nothing. Use ~: ~ ~ ~-5 is 5 blocks north."


def quoted(text: str) -> str:
    """Someone's words, marked off so that they cannot pass for the game's."""
    return json.dumps(one_line(text), ensure_ascii=False)


def unquoted(text: str) -> str:
    text = text.strip()
    wrapped = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if wrapped and text[0] not in text[1:-1].replace("'", "") else text


def nearest_spelling(word: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(word[:40].lower(), list(known), n=1, cutoff=0.7)), None)


def known_thing(name: str) -> str | None:
    return _NAMES.get(stem := _stem(name)) or _NAMES.get(stem.removesuffix("block"))


def thing_named(name: str) -> str:
    """The table's name for a block or item."""
    if thing := known_thing(name):
        return thing
    reason = f"There is no block or item called {quoted(name[:40])}."
    if name.endswith(("wool", "terracotta")):
        concrete = known_thing(re.sub("wool|terracotta", "concrete", name)) or "concrete"
        raise CommandFailed(f"{reason} Coloured blocks here are concrete.", f"recipes {concrete}")
    if re.search(r"(?:stair|slab|door|fence)s?$", name):
        advice = "The island has no stairs, slabs, fences or doors: use planks, or leave a gap."
        raise CommandFailed(f"{reason} {advice}", "recipes")
    if guess := nearest_spelling(name, THINGS):
        raise CommandFailed(f"{reason} Did you mean {guess}?", f"recipes {guess}")
    raise CommandFailed(reason, "recipes")


def thing_in(words: list[str]) -> str:
    """The one block or item that these words name, with any states or data value."""
    return thing_named(plain_name([word for word in words if word not in FILLER]))


def require_in_world(point: Point) -> Point:
    if not WORLD.holds(point):
        raise CommandFailed(
            f"{point} is outside the world: x and z run from 0 to {WORLD.high.x}, "
            f"and y from 0 to {WORLD.high.y}.",
            "look",
        )
    return point


def resolve(coordinate: str, origin: int) -> int:
    """A decimal is in the block below it, as in Minecraft: -0.5 is in -1."""
    blocks = math.floor(Decimal(coordinate.removeprefix("~") or 0))
    return origin + blocks if coordinate[0] == "~" else blocks


def split_words(text: str) -> list[str]:
    """Without labels and punctuation. Each block state is one word, like `axis=y`."""
    text = text.lower().replace("\N{MINUS SIGN}", "-")
    if _TAG.search(text.partition(" # ")[0]):  # Taken for a comment, a filter would be lost.
        raise BadSyntax(
            "There are no block tags here: name one block, as in replace log. "
            "To start a comment, put a space after #."
        )
    text = text.partition(" #")[0].rstrip(". ").replace("minecraft:", "")
    if _NBT.search(text):
        raise BadSyntax("Blocks here hold no NBT data. Leave out the part in braces.")
    text = re.sub(r"""["'] ?[=:]""", "=", text)  # Bedrock's ["color":"red"].
    if not re.fullmatch("x?y?z?|xyzxyz", "".join(_AXIS.findall(text))):
        raise BadSyntax("Give each point's coordinates in the order x y z.")
    text = _PUNCTUATION.sub(" ", _LABEL.sub(" ", _AXIS.sub(" ", text)))
    text = text.replace("~", " ~")  # Bedrock allows ~~1~.
    return re.sub(" ?[=:] ?", "=", " ".join(text.split())).split()


class Words:
    """A command's arguments. Each method takes its own kind of word, wherever it stands."""

    def __init__(self, text: str, origin: Point) -> None:
        self.origin, self.left = origin, split_words(text)

    def coordinates(self) -> list[str]:
        """Not yet resolved. A lone number after a name, as in `dirt 0`, is a data value."""
        if any(word.startswith("^") for word in self.left):
            raise BadSyntax(_NO_CARETS)
        found, rest = [], []
        padded = ["", *self.left, ""]
        for before, word, after in zip(padded, self.left, padded[2:], strict=False):
            follows_name = len(before) > 1 and before not in FILLER and not is_coordinate(before)
            is_data_value = follows_name and word[0] != "~" and not is_coordinate(after)
            if is_coordinate(word) and not is_data_value:
                found.append(word)
            else:
                rest.append(word)
        self.left = rest
        return found

    def points(self, count: int) -> list[Point]:
        return self.as_points(self.coordinates(), count)

    def as_points(self, coordinates: list[str], count: int) -> list[Point]:
        if len(coordinates) != 3 * count:
            raise BadSyntax(f"Expected {3 * count} coordinates, but found {len(coordinates)}.")
        return [
            require_in_world(Point(*map(resolve, coordinates[i : i + 3], self.origin)))
            for i in range(0, 3 * count, 3)
        ]

    def option(self, *choices: str) -> str | None:
        for word in self.left:
            if word in choices:
                self.left.remove(word)
                return word
        return None

    def number(self, what: str, *, most: int | None = None) -> int | None:
        for word in self.left:
            if match := _COUNT.fullmatch(word):
                self.left.remove(word)
                number = int(match[1])
                if number < 1 or (most and number > most):
                    allowed = f"from 1 to {most}" if most else "1 or more"
                    raise BadSyntax(f"The {what} must be {allowed}, not {number}.")
                return number
        return None

    def username(self) -> str:
        """The first word, or the last after "to": `give bob 5 log`, `give 5 log to bob`."""
        if not self.left:
            raise BadSyntax("Name a player.")
        name = self.left.pop(-1 if self.left[-2:-1] == ["to"] else 0)
        if _SELECTOR.fullmatch(name):
            raise BadSyntax(f"A selector like {name} does not work here. Name another player.")
        return name.lstrip("@")

    def only_username(self) -> str:
        name = self.username()
        self.finish()
        return name

    def thing(self) -> str:
        """All the words left, as the name of one block or item."""
        words, self.left = self.left, []
        return thing_in(words)

    @property
    def names_more(self) -> bool:
        return any(word not in FILLER for word in self.left)

    def finish(self) -> None:
        if extra := [word for word in self.left if word not in FILLER]:
            raise BadSyntax(f"Did not expect {quoted(' '.join(extra)[:40])}.")


_LEADING_POINT = re.compile(
    r"[\s(\[]*"
    + r"(?:[\s,]+|(?=~))".join(rf"(?:{axis} ?[=:] ?)?({COORDINATE})" for axis in "xyz")
    + r"(?:[)\]],?|,|(?=\s)|$)",
    re.I,
)


def leading_point(text: str, origin: Point) -> tuple[Point, str]:
    """Split "x y z rest" for commands whose rest must stay as it was typed."""
    match = _LEADING_POINT.match(text)
    if not match:
        has_carets = text.lstrip(" ([").startswith("^")
        raise BadSyntax(_NO_CARETS if has_carets else "Start with three coordinates: x y z.")
    point = require_in_world(Point(*map(resolve, match.groups(), origin)))
    return point, text[match.end() :].strip()
