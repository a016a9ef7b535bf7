"""Who plays in a run, and how those who must be asked for their moves are reached."""

import json
import math
from contextlib import ExitStack, closing
from functools import partial
from importlib.util import find_spec
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandError

from arcade.base import environment as env
from arcade.base.types import Json
from duels.actions.starting import provider_host
from duels.game.minds import prompt
from duels.game.minds.jev import VERSION as JEV_PROMPT
from duels.game.rules.formats import Format
from duels.game.study import bench
from duels.machines.typesafe import TypeSafe
from duels.measuring import jev
from duels.measuring.answers import MODEL, Saved, Terms
from duels.measuring.calling import Budget, Player, Service

CALLS = 10_000  # So that a run which is left overnight cannot run up a bill without end.
OPENAI = "https://api.openai.com/v1"
OWN_FIELDS = ("model", "messages", "stream", "n")
LONGEST_NAME = 200  # It must fit in a file's name.


def named(listed: str | None, format_: Format, *, is_comparing: bool) -> list[str]:
    usual = bench.policies(format_.rules)
    if listed is None:
        return [] if is_comparing else [*usual, *(["jev"] if settings.TYPESAFE_API_KEY else [])]
    known = [*usual, *(bench.VISITORS if format_.goal else []), *jev.POLICIES]
    typed = listed.replace(",", " ").split() or [""]
    return list(dict.fromkeys(_name(each, known) for each in typed))


def _name(typed: str, known: list[str]) -> str:
    if typed.lower().startswith(MODEL):
        model = typed[len(MODEL) :]  # Not lowered, since servers tell capitals apart.
        if not (0 < len(model) <= LONGEST_NAME and model.isprintable()):
            raise CommandError(f"Put the server's name for the model straight after “{MODEL}”.")
        return MODEL + model
    if (name := typed.lower()) not in known:
        raise CommandError(
            f"There is no policy {typed!r}. Choose from {', '.join(known)}, "
            f"or write {MODEL}{typed or 'NAME'} for a language model."
        )
    if name in jev.POLICIES and not settings.TYPESAFE_API_KEY:
        raise CommandError(f"The policy {name} needs TYPESAFE_API_KEY.")
    return name


def asked(names: list[str], format_: Format, options: Json, stack: ExitStack) -> list[Player]:
    """`stack` closes their files and connections."""
    calls = options["calls"] or CALLS
    budget = Budget(
        calls,
        f"This run has made its {calls:,} calls, and their answers are saved. "
        "Run the same command to go on, or allow more with --calls.",
    )
    terms = partial(Terms, bench_answers=1, rules=format_.rules, moves=format_.move_cap)
    per_minute, folder, players = options["per_minute"] or math.inf, options["folder"], []

    if models := [name for name in names if name.startswith(MODEL)]:
        if not find_spec("openai"):
            raise CommandError(f"{models[0]} needs the models extra: pip install -e '.[models]'")
        from duels.measuring.model import Server

        key = env.token("OPENAI_API_KEY")
        url, fields = _address(options["base_url"], key), _fields(options["option"], key)
        server = stack.enter_context(closing(Server(url, key, fields)))
        service = Service([budget], per_minute)
        for name in models:
            own = terms(policy=name, prompt=prompt.VERSION, server=url, options=fields)
            ask = partial(server.ask, name.removeprefix(MODEL), format_)
            players.append(Player(stack.enter_context(Saved.opened(folder, own)), ask, service))
    elif options["base_url"] or options["option"]:
        raise CommandError(f"--base-url and --option are for a model. Add --policies {MODEL}NAME.")

    if levels := [name for name in names if name in jev.POLICIES]:
        key, timeout = settings.TYPESAFE_API_KEY, settings.JEV_TIMEOUT_MS
        client = stack.enter_context(closing(TypeSafe(settings.TYPESAFE_BASE_URL, key, timeout)))
        daily = Budget(
            settings.JEV_DAILY_REQUESTS,
            "This run has used JEV_DAILY_REQUESTS, and Jev's answers are saved. "
            "Run the same command to go on.",
        )
        budgets = [daily, budget] if options["calls"] else [daily]
        service = Service(budgets, min(per_minute, settings.JEV_REQUESTS_PER_MINUTE))
        fields = {"model": settings.JEV_MODEL}
        for name in levels:
            own = terms(policy=name, prompt=JEV_PROMPT, server=provider_host(), options=fields)
            ask = partial(jev.ask, client, jev.POLICIES[name], format_)
            players.append(Player(stack.enter_context(Saved.opened(folder, own)), ask, service))
    return players


def _address(typed: str | None, key: str) -> str:
    """It is saved and shown, so it may hold no secret, and a refusal does not quote it."""
    if not (typed := (typed or env.text("OPENAI_BASE_URL")).strip()):
        if not key:
            raise CommandError("Give the server's address with --base-url, or set OPENAI_API_KEY.")
        return OPENAI
    try:
        parts = urlsplit(typed)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or " " in typed or not typed.isprintable():
        raise CommandError("--base-url takes a whole address, such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise CommandError("--base-url takes no password, ? or #. Put a key in OPENAI_API_KEY.")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def _fields(typed: list[str], key: str) -> Json:
    fields = {}
    for option in typed:
        name, _, value = (part.strip() for part in option.partition("="))
        if name.lower().replace("-", "_") in ("api_key", "authorization") or value == key != "":
            raise CommandError("Options are saved and shown. Put the key in OPENAI_API_KEY alone.")
        if not (name and value):
            raise CommandError("--option takes a name and a value, as in max_tokens=2000.")
        if name in OWN_FIELDS:
            raise CommandError(f"--option cannot set {name}, which bench sets itself.")
        fields[name] = _value(name, value)
    return fields


def _value(name: str, typed: str) -> object:
    """JSON, or else a plain word, as in `reasoning_effort=low`."""
    try:
        return json.loads(
            typed.lower() if typed in ("True", "False") else typed, parse_constant=str
        )
    except (ValueError, RecursionError):
        if typed[0] in "{[":
            raise CommandError(
                f"The option {name} is not valid JSON. Put single quotes round it, as in "
                """--option 'reasoning={"effort": "low"}'."""
            ) from None
        return typed
