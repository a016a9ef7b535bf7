"""Recipes, the inventory, and advice on where materials come from."""

from collections import Counter
from collections.abc import Mapping

from blocks.world.errors import CommandFailed
from blocks.world.tables import BLOCKS, ID, RECIPES, SOURCES, Recipe
from blocks.world.turn import Reply, Turn
from blocks.world.words import Words


def amounts(items: Mapping[str, int], joiner: str = ", ") -> str:
    return joiner.join(f"{count} {item}" for item, count in items.items())


def recipe_line(recipe: Recipe) -> str:
    return f"{recipe.count} {recipe.item} from {amounts(recipe.takes, ' + ')}"


def _batches(recipe: Recipe, count: int) -> int:
    return -(-count // recipe.count)


def plan(wanted: Mapping[str, int]) -> tuple[dict[str, int], list[str]]:
    """The raw materials for these items in all, and the commands that then craft them."""
    needs, steps = Counter(wanted), []
    # A recipe only takes what earlier recipes make, so backwards every need is known in time.
    for recipe in reversed(RECIPES.values()):
        if batches := _batches(recipe, needs.pop(recipe.item, 0)):
            steps.append(f"craft {recipe.item} {batches * recipe.count}")
            needs.update({item: count * batches for item, count in recipe.takes.items()})
    return dict(needs), steps[::-1]


def origin(item: str) -> str:
    """How to come by an item."""
    if item in RECIPES:
        return f"craft {recipe_line(RECIPES[item])}"
    if source := SOURCES.get(item):
        tool = " with a pickaxe" if source.pickaxe else ""
        luck = f", 1 time in {source.bonus.one_in}" if item == "sapling" and source.bonus else ""
        return f"mine {source.name}{tool} ({source.found}{luck})"
    if item == "sign":
        return "signs are free: use the sign command"
    block = BLOCKS[ID[item]]
    return (
        f"nobody can carry it: it drops {block.drop[0]}" if block.minable else "it is not an item"
    )


def first_step(turn: Turn, item: str, count: int, purpose: str = "") -> str:
    """The next command on the way to having `count` more of an item. A comment says why."""
    why = f" # {_some(item)}, for {purpose}" if purpose else ""
    if recipe := RECIPES.get(item):
        for ingredient, each in recipe.takes.items():
            short = each * _batches(recipe, count) - turn.inventory[ingredient]
            if short > 0:
                return first_step(turn, ingredient, short, purpose or _some(item))
        return f"craft {item} {count}{why}"
    if source := SOURCES.get(item):
        if source.pickaxe and not turn.inventory["pickaxe"]:
            return first_step(turn, "pickaxe", 1)
        return f"find {source.name}{why}"
    return f"recipes {item}"


def _some(item: str) -> str:
    return f"a {item}" if item in ("log", "pickaxe", "lantern", "torch") else item


def require_materials(turn: Turn, needs: Mapping[str, int], refusal: str) -> None:
    missing = Counter(needs) - turn.inventory
    if turn.lent is not None:
        turn.lent.update(missing)
        turn.inventory.update(missing)
    elif missing:
        details = "; ".join(
            f"{count} {item} (you have {turn.inventory[item]}; {origin(item)})"
            for item, count in missing.items()
        )
        raise CommandFailed(
            f"{refusal}: it takes {amounts(needs, ' + ')}. Missing: {details}.",
            first_step(turn, *next(iter(missing.items()))),
        )


def craft(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    everything, count = words.option("all", "max"), words.number("count")
    item = words.thing()
    recipe = RECIPES.get(item)
    if not recipe:
        uses = ", ".join(other.item for other in RECIPES.values() if item in other.takes)
        hint = f" To use it, name what you want to make: {uses}." if uses else ""
        reason = f"No recipe makes {item}; {origin(item)}.{hint}"
        raise CommandFailed(reason, first_step(turn, item, 1))
    batches = _batches(recipe, count or 1)
    if everything:
        batches = max(1, min(turn.inventory[name] // each for name, each in recipe.takes.items()))

    takes = {name: each * batches for name, each in recipe.takes.items()}
    require_materials(turn, takes, f"Cannot craft {item}")
    made = batches * recipe.count
    turn.inventory.subtract(takes)
    turn.inventory[item] += made
    turn.crafted += made
    return Reply(
        f"Crafted {made} {item} from {amounts(takes, ' + ')}. You have {turn.inventory[item]}.",
        {"item": item, "count": made, "used": takes},
    )


def recipes(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    if words.left in ([], ["all"]):
        lines = [recipe_line(recipe) for recipe in RECIPES.values()]
        footer = "`recipes <item> [count]` totals the raw materials."
        return Reply("\n".join(["Recipes:", *lines, footer]))
    count = words.number("count")
    item = words.thing()
    if item not in RECIPES:
        return Reply(f"{item} has no recipe; {origin(item)}.")

    count = count or RECIPES[item].count
    raw, steps = plan({item: count})
    lines = [
        f"Recipe: {recipe_line(RECIPES[item])}.",
        f"Raw materials for {count} {item}, starting from nothing:",
        *(f"  {needed} {name}: {origin(name)}" for name, needed in raw.items()),
        "Then:",
        *(f"  {step}" for step in steps),
    ]
    return Reply("\n".join(lines), {"item": item, "count": count, "raw": raw, "steps": steps})


def inventory(turn: Turn, text: str) -> Reply:
    return Reply(f"You carry {amounts(turn.carried) or 'nothing'}.", {"inventory": turn.carried})
