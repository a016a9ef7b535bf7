"""The table of commands. `help` and the rules page read it too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from blocks.world import building, crafting, limits, looking, moving, social
from blocks.world.errors import CommandFailed
from blocks.world.turn import Reply, Turn
from blocks.world.words import nearest_spelling, quoted

HUT = (
    "build ~2 ~-1 ~2 C=cobblestone,P=planks,G=glass CCCCC|CCCCC|CCCCC|CCCCC|CCCCC"
    " / PPPPP|P___P|P___P|P___P|PP_PP / PPGPP|P___P|G___G|P___P|PP_PP"
    " / PPPPP|PPPPP|PPPPP|PPPPP|PPPPP"
)


@dataclass(frozen=True)
class Command:
    syntax: str
    run: Callable[[Turn, str], Reply]
    description: str
    example: str
    # Surveys are limited in number; only acts can change anything.
    kind: Literal["act", "survey", "read"] = "act"
    aliases: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.syntax.split()[0]


def help_(turn: Turn, text: str) -> Reply:
    if topic := text.strip(" \"'/").split():
        command = command_named(topic[0])
        aliases = f" Also: {', '.join(command.aliases)}." if command.aliases else ""
        lines = [command.syntax, command.description + aliases, f"Example: {command.example}"]
        return Reply("\n".join(lines))
    lines = [f"{command.syntax}: {command.description}" for command in COMMANDS]
    footer = "A coordinate is a number, or ~ or ~N for one relative to where you stand."
    return Reply("\n".join([*lines, footer, "For an example, try: help build"]))


# fmt: off
COMMANDS = [
    Command("help [command]", help_, "Lists the commands, or explains one.", "help fill", "read"),
    Command("recipes [item] [count]", crafting.recipes,
            "Lists the recipes, or totals an item's raw materials and says where to get them.",
            "recipes lantern 4", "read", ("recipe",)),
    Command("look", looking.look,
            "Your position and ground, and the resources, players and signs nearby.",
            "look", "survey"),
    Command("map [radius]", looking.map_,
            f"A top view and surface heights. The radius is {limits.MAP_RADIUS} unless you say, "
            f"and {limits.MAX_MAP_RADIUS} at most.", "map 16", "survey"),
    Command("scan [y] [radius] | scan x1 y1 z1 x2 y2 z2", looking.scan,
            f"One level (yours unless you say), or a box of up to {limits.SCAN_LEVELS} levels of "
            f"{limits.SCAN_SIDE} x {limits.SCAN_SIDE}, within {limits.SCAN_RANGE} blocks of you.",
            "scan ~-1 6", "survey"),
    Command("side [south|north|east|west] [x1 y1 z1 x2 y2 z2]", looking.side,
            "A box as one who stands on that side sees it: one grid, of the nearest block in each "
            "line. It is the ground round you from the south unless you say.",
            "side south ~2 ~-1 ~2 ~6 ~3 ~6", "survey"),
    Command("find block [count]", looking.find,
            f"The nearest such blocks that you may mine within {limits.FIND_RANGE} blocks, natural "
            f"ones first: {limits.FIND_COUNT} unless you say, {limits.MAX_FIND_COUNT} at most.",
            "find log 5", "survey"),
    Command("inventory", crafting.inventory, "What you carry.", "inventory", "read", ("inv", "i")),
    Command("goto x z | goto x y z", moving.goto,
            f"Walks there, or {limits.STRIDE} blocks toward it. With x z you end on the surface; "
            "with x y z, in the nearest free cell that has ground under it.",
            "goto 131 126", aliases=("move", "walk", "go")),
    Command("visit username", moving.visit, "Takes you beside a player, however far.",
            "visit my-friend"),
    Command("tp username | tp x z | tp x y z", moving.teleport,
            "With a name it is visit; with numbers it is goto.", "tp 131 126",
            aliases=("teleport",)),
    Command("spawn", moving.spawn, "Takes you back to the spawn.", "spawn"),
    Command("mine x y z", building.mine, "Takes a block, and gives you its drop.",
            "mine 131 29 126", aliases=("dig", "break", "chop", "collect")),
    Command("place x y z block [replace]", building.place,
            "Puts one block in air or water; replace mines what is there. Placing air mines.",
            "place ~1 ~ ~ planks", aliases=("put", "setblock")),
    Command("fill x1 y1 z1 x2 y2 z2 block [keep|replace [block]] [hollow|walls]", building.fill,
            "Fills a box. keep, the default, fills only air and water; replace mines what is "
            "there, and replace dirt changes only the dirt. hollow makes only the shell and walls "
            "the four sides; add replace to either to cut through what is in the way.",
            "fill ~1 ~-1 ~1 ~3 ~-1 ~3 planks replace"),
    Command("clear x1 y1 z1 x2 y2 z2 [block] [own|natural]", building.clear,
            "Mines a box, or only one kind of block in it, or only your own or natural ones. It "
            "skips and counts what you may not take, and says whose blocks it took.",
            "clear ~1 ~-3 ~1 ~3 ~-1 ~3 dirt"),
    Command("build x y z legend layers", building.build,
            "Builds a blueprint from its lowest north-west corner. Layers go upward, split by /; "
            "rows go south, split by |; . keeps a cell and _ empties it.", HUT),
    Command("sign x y z text", building.sign,
            f"Puts up a free sign of up to {limits.SIGN_LENGTH} characters, or rewrites yours. "
            f"You may have {limits.SIGNS_PER_PLAYER} standing.", "sign ~1 ~ ~ Welcome to my hut"),
    Command("craft item [count|all]", crafting.craft,
            "Makes at least count items, in whole batches; one batch unless you say.",
            "craft planks all", aliases=("make", "smelt")),
    Command("players", looking.players, "Who is online, and where.", "players", "survey", ("who",)),
    Command("say text", social.say,
            f"Sends up to {limits.CHAT_LENGTH} characters to everyone.", "say Hello, island!",
            aliases=("chat",)),
    Command("give username item [count|all]", social.give,
            "Hands items to a player at any distance; one unless you say. They get a notice.",
            "give my-friend planks 16"),
    Command("trust [username]", social.trust,
            "Lets a player change your blocks and build on your land (not you theirs), or lists "
            "those who may.",
            "trust my-friend"),
    Command("untrust username", social.untrust, "Ends that right.", "untrust my-friend"),
]
# fmt: on

BY_NAME = {name: command for command in COMMANDS for name in (command.name, *command.aliases)}


def command_named(name: str) -> Command:
    if command := BY_NAME.get(name.lower()):
        return command
    reason = f"There is no command {quoted(name[:40])}."
    if guess := "fill" if name == "set" else nearest_spelling(name, BY_NAME):  # WorldEdit's //set.
        raise CommandFailed(f"{reason} Did you mean {guess}?", f"help {guess}")
    raise CommandFailed(reason, "help")
