"""Runs a request's commands in order. One that fails changes nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from arcade.base.text import one_line
from blocks.world.commands import BY_NAME, HUT, Command, command_named
from blocks.world.crafting import first_step
from blocks.world.errors import BadSyntax, CommandFailed, WrongPlace
from blocks.world.limits import COMMAND_LENGTH, SURVEYS_PER_REQUEST
from blocks.world.turn import Reply, Turn

HUT_MATERIALS = {"cobblestone": 25, "planks": 52, "glass": 3}
FREE_TEXT = ("say", "sign", "build")  # A line break or a semicolon in these ends nothing.
_BULLET = re.compile(r"^(?:[0-9]{1,3}[.)]|[-*>]) ")
_NAME = re.compile(r"[/!\s]*(?:minecraft:)?([^\s(:;]*):?")
_CHAINED = re.compile(rf"[^#]*?(?:;|&&) ?/?(?:{'|'.join(BY_NAME)})\b", re.I)


@dataclass(frozen=True)
class Result:
    command: str
    ok: bool
    message: str
    data: dict[str, Any] | None = None
    remedy: str | None = None


def command_lines(entries: Iterable[str]) -> list[str]:
    """The commands among these entries, without blanks and comments."""
    lines = (line.strip() for entry in entries for line in _lines_of(entry))
    return [line for line in lines if line and not line.startswith(("#", "```"))]


def split_lines(text: str) -> list[str]:
    return re.split(r"[\r\n]+", text)


def _lines_of(entry: str) -> list[str]:
    if len(lines := split_lines(entry)) == 1:
        return lines
    command = _command_in(entry)
    return [entry] if command and command.name in FREE_TEXT else lines


def _command_in(line: str) -> Command | None:
    return BY_NAME.get(_split(line)[0].lower())


def _split(line: str) -> tuple[str, str]:
    """A command's name and arguments, from `/craft planks 4` or `craft('planks', 4)`."""
    line = _BULLET.sub("", one_line(line[:COMMAND_LENGTH]))
    if line[:1] == line[-1:] == "`":
        line = line.strip("`")
    name = _NAME.match(line)
    assert name  # The pattern matches any text.
    rest = line[name.end() :]
    if rest.startswith("(") and rest.rstrip(";").endswith(")") and ")" not in rest[:3]:
        rest = rest.rstrip(";")[1:-1]
    return name[1], "" if rest.rstrip(";") == "()" else rest


def only_reads(lines: Iterable[str]) -> bool:
    return all(command is None or command.kind != "act" for command in map(_command_in, lines))


def _run(turn: Turn, line: str) -> Reply:
    if len(line) > COMMAND_LENGTH:
        raise CommandFailed(f"A command may be {COMMAND_LENGTH:,} characters long at most.", "help")
    name, arguments = _split(line)
    command = command_named(name)
    if command.name not in FREE_TEXT and _CHAINED.match(arguments):
        raise CommandFailed("Send each command on a line of its own, without ; or &&.", "help")
    if command.kind == "survey" and turn.surveys >= SURVEYS_PER_REQUEST:
        raise CommandFailed(
            f"One request may run at most {SURVEYS_PER_REQUEST} look, map, scan, side, find and "
            "players commands. Send this one in your next request."
        )
    try:
        reply = command.run(turn, arguments)
    except BadSyntax as error:
        usage = f"{error} Usage: {command.syntax}. Example: {command.example}"
        raise CommandFailed(f"{usage}.", f"help {command.name}") from None
    except WrongPlace as error:
        if "~" not in arguments:
            raise
        fixed = f"A ~ moves with you, so afterwards give the place in numbers: {error.box}."
        raise CommandFailed(f"{error.reason} {fixed}", error.remedy) from None
    turn.surveys += command.kind == "survey"
    return reply


def run_batch(turn: Turn, lines: Iterable[str], stop_on_error: bool = False) -> list[Result]:
    results = []
    for line in lines:
        echo = one_line(line[:COMMAND_LENGTH])
        try:
            results.append(Result(echo, True, *_run(turn, line)))
        except CommandFailed as failure:
            results.append(Result(echo, False, str(failure), remedy=failure.remedy))
            if stop_on_error:
                break
    return results


def remedies(results: Iterable[Result]) -> list[str]:
    return list(dict.fromkeys(result.remedy for result in results if result.remedy))[:3]


def next_actions(turn: Turn, results: Iterable[Result] = ()) -> list[str]:
    """Commands worth sending next: remedies first, then for a beginner the way to a first hut."""
    actions = remedies(results)
    have = turn.inventory
    if turn.score + turn.placed >= sum(HUT_MATERIALS.values()):
        actions += [] if have["pickaxe"] else [first_step(turn, "pickaxe", 1)]
        actions += ["map # room for more", "players # company"]
    elif have["log"] and have["planks"] < HUT_MATERIALS["planks"]:
        actions.append("craft planks all")
    elif not have["pickaxe"]:
        actions.append(first_step(turn, "pickaxe", 1))
    elif short := [(item, n - have[item]) for item, n in HUT_MATERIALS.items() if have[item] < n]:
        actions += [first_step(turn, *need, "a first hut") for need in short]
    else:
        actions.append(HUT)
    actions += ["look (see surroundings, players and signs)", "help (list every command)"]
    return list(dict.fromkeys(actions))
