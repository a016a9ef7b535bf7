"""Blocks, items and recipes. `help`, the rules page and the 3D palette all read these tables."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Bonus(NamedTuple):
    """An extra drop from a natural block."""

    item: str
    one_in: int


@dataclass(frozen=True)
class Block:
    name: str
    char: str
    colour: str
    texture: str = "plain"
    pickaxe: bool = False
    drops: tuple[str, int] | None = None  # None: one of itself.
    bonus: Bonus | None = None
    solid: bool = True
    minable: bool = True
    scores: bool = True
    clear: bool = False
    glows: bool = False
    found: str = ""  # Where it occurs naturally.

    @property
    def drop(self) -> tuple[str, int]:
        return self.drops or (self.name, 1)


@dataclass(frozen=True)
class Recipe:
    item: str
    count: int
    takes: dict[str, int]


DYES = {
    "white": ("#eef0f1", ["snow"]),
    "black": ("#26272e", ["coal"]),
    "red": ("#c8372f", ["flower"]),
    "orange": ("#ec8326", ["clay"]),
    "yellow": ("#f5cb3a", ["sand"]),
    "green": ("#4a9e48", ["leaves"]),
    "blue": ("#3463cf", ["lapis"]),
    "purple": ("#8a45c4", ["flower", "lapis"]),
    "pink": ("#f386a1", ["flower", "snow"]),
}

# A block's place in this list is its number in stored worlds: add to the end, never reorder.
# fmt: off
BLOCKS = [
    Block("air", ".", "#000000", solid=False, minable=False, scores=False, clear=True),
    Block("water", "~", "#2f8fd0", "water", solid=False, minable=False, scores=False, clear=True),
    Block("bedrock", "#", "#3a3a42", "cobble", minable=False),
    Block("grass", "g", "#74b64c", "grass", drops=("dirt", 1), bonus=Bonus("flower", 8),
          found="on the surface"),
    Block("dirt", "d", "#936743", "soil", found="under grass"),
    Block("sand", "n", "#ead9a4", "grain", found="on beaches and round the lake"),
    Block("gravel", "v", "#9c948c", "pebbles", found="in patches on the surface"),
    Block("clay", "y", "#a3adbf", "grain", found="in the lake bed"),
    Block("snow", "w", "#f5f9fd", "plain", found="on the peaks"),
    Block("log", "T", "#775434", "bark", found="in trees"),
    Block("leaves", "l", "#438f3b", "leaves", bonus=Bonus("sapling", 10), found="on trees"),
    Block("sapling", "t", "#5aa63f", "sapling", solid=False, scores=False, clear=True),
    Block("flower", "*", "#f0567c", "flower", solid=False, clear=True, found="in meadows"),
    Block("stone", "s", "#93959c", "rock", pickaxe=True, drops=("cobblestone", 1),
          found="a few blocks under the surface, and on mountains"),
    Block("coal_ore", "C", "#2c2c31", "ore", pickaxe=True, drops=("coal", 1),
          found="common, just under the soil"),
    Block("iron_ore", "I", "#dba883", "ore", pickaxe=True, drops=("raw_iron", 1),
          found="deeper underground"),
    Block("lapis_ore", "L", "#2a55cf", "ore", pickaxe=True, drops=("lapis", 4),
          found="rare, and deepest"),
    Block("cobblestone", "c", "#8a8a8e", "cobble", pickaxe=True),
    Block("planks", "p", "#c99e5f", "planks"),
    Block("glass", "o", "#cfeef7", "glass", clear=True),
    Block("bricks", "b", "#b4573f", "bricks", pickaxe=True),
    Block("stone_bricks", "k", "#a2a4aa", "masonry", pickaxe=True),
    Block("sandstone", "a", "#e0c88b", "strata", pickaxe=True),
    Block("iron_block", "F", "#dcdfe4", "plate", pickaxe=True),
    Block("lapis_block", "U", "#2b50b8", "plate", pickaxe=True),
    Block("torch", "i", "#ffc24d", "torch", solid=False, clear=True, glows=True),
    Block("lantern", "j", "#ffd98a", "lantern", glows=True),
    Block("concrete", "0", "#a9abae", pickaxe=True),
    *(
        Block(f"{dye}_concrete", str(number), colour, pickaxe=True)
        for number, (dye, (colour, _)) in enumerate(DYES.items(), start=1)
    ),
    Block("sign", "!", "#d8b273", "sign", drops=("sign", 0), solid=False, scores=False, clear=True),
]
# fmt: on

# Items that cannot be placed.
ITEMS = {
    "stick": "For pickaxes and torches.",
    "pickaxe": "Mines stone, ores and masonry while you carry it. It never wears out.",
    "coal": "Fuel for glass, bricks, stone and iron; also a dye.",
    "raw_iron": "Smelts into iron_ingot.",
    "iron_ingot": "For lanterns and iron blocks.",
    "lapis": "A dye, and the stuff of lapis blocks.",
}

RECIPES = {
    recipe.item: recipe
    for recipe in [
        Recipe("planks", 4, {"log": 1}),
        Recipe("stick", 4, {"planks": 2}),
        Recipe("pickaxe", 1, {"planks": 3, "stick": 2}),
        Recipe("torch", 4, {"stick": 1, "coal": 1}),
        Recipe("glass", 8, {"sand": 8, "coal": 1}),
        Recipe("bricks", 8, {"clay": 8, "coal": 1}),
        Recipe("stone", 8, {"cobblestone": 8, "coal": 1}),
        Recipe("stone_bricks", 4, {"stone": 4}),
        Recipe("sandstone", 4, {"sand": 4}),
        Recipe("iron_ingot", 4, {"raw_iron": 4, "coal": 1}),
        Recipe("iron_block", 1, {"iron_ingot": 4}),
        Recipe("lapis_block", 1, {"lapis": 4}),
        Recipe("lantern", 1, {"iron_ingot": 1, "torch": 1}),
        Recipe("concrete", 8, {"sand": 4, "gravel": 4}),
        *(
            Recipe(f"{dye}_concrete", 8, {"concrete": 8, **dict.fromkeys(pigments, 1)})
            for dye, (_, pigments) in DYES.items()
        ),
    ]
}

ID = {block.name: number for number, block in enumerate(BLOCKS)}
AIR, WATER, BEDROCK = ID["air"], ID["water"], ID["bedrock"]
GRASS, DIRT, LOG, LEAVES = ID["grass"], ID["dirt"], ID["log"], ID["leaves"]
SAPLING, SIGN = ID["sapling"], ID["sign"]

# The natural block to mine for each raw material.
SOURCES = {block.drop[0]: block for block in BLOCKS if block.found} | {"sapling": BLOCKS[LEAVES]}

# Index these with an array of block numbers.
SOLID = np.array([block.solid for block in BLOCKS])
MINABLE = np.array([block.minable for block in BLOCKS])
NEEDS_PICKAXE = np.array([block.pickaxe for block in BLOCKS])
SCORES = np.array([block.scores for block in BLOCKS])
CHARS = np.array([ord(block.char) for block in BLOCKS], dtype=np.uint8)
