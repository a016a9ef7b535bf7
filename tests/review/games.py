"""Bundles made in memory, honest and forged."""

import json

from duels.game.minds import engine, jev
from duels.game.record import chain, manifest
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules.board import Direction, legal_moves
from duels.game.study import bench
from tests.standins.jev import respond

MODEL = "jev-1.13.0"


def jev_scribe(move_cap, level="hard", seed=0):
    terms = manifest.build(Opponent.JEV, level, move_cap, model=MODEL, provider_host="127.0.0.1")
    return Scribe.begin(terms, bench.seed_number(seed))


def ask_jev(scribe, *, favouring=None, fails=False, **fields):
    """Record one request, as the stand-in answers it, and the move that follows."""
    board, terms = scribe.board(1), scribe.events[0]["data"]["manifest"]
    if len(legal := legal_moves(board.cells)) == 1:
        return scribe.move(1, legal[0])
    state = jev.build_state(board, terms["level"], terms["moveCap"])
    payload = respond(jev.build_request(MODEL, state, terms["rubrics"]))
    for name, answer in payload["answers"].items():
        if favouring and name.startswith(favouring.upper()):
            answer |= {"score": 4, "probabilities": {"0": 0, "1": 0, "2": 0, "3": 0, "4": 1}}
    response = jev.read_response(payload, MODEL, state, terms["rubrics"])
    usage, last = response.pop("usage"), scribe.events[-1]
    is_retry = last["type"] == EventType.JEV_ATTEMPT
    data = {
        **{"seat": 1, "round": board.round, "state": state},
        **{"attempt": last["data"]["attempt"] + 1 if is_retry else 1},
        **{"status": 200, "latencyMs": 180 + board.score * 7919 % 400, "usage": usage},
        **{"requestId": f"stand-in-{len(scribe.events)}", "response": response},
        **{"error": None, "rejected": None},
    }
    if fails:
        data |= {"status": 529, "usage": None, "response": None, "error": "Overloaded."}
    scribe.note(EventType.JEV_ATTEMPT, data | fields)
    if not fails:
        scribe.move(1, jev.choose(state, response, terms["rubrics"]))
    return None


def jev_duel(move_cap, policy="random", *, strong=False):
    """A `strong` stand-in favours the engine's move, and so lasts to the cap."""
    scribe = jev_scribe(move_cap, "jev" if strong else "hard")
    while scribe.match.is_playing(0) or scribe.match.is_playing(1):
        if scribe.match.is_playing(1):
            ask_jev(scribe, favouring=strong and engine.choose(scribe.board(1), "master"))
        if scribe.match.is_playing(0):
            scribe.move(0, Direction(bench.POLICIES[policy](scribe.board(0))))
    return json.loads(json.dumps(scribe.bundle()))


def resealed(bundle):
    """Mend the hashes after an edit, as a forger would."""
    opening = bundle["events"][0]["data"]
    bundle["manifest"] = opening["manifest"]
    if bundle["seed"]:
        seed = bytes.fromhex(bundle["seed"])
        bundle["commitment"] = opening["commitment"] = chain.commitment(bundle["manifest"], seed)
    head = chain.NO_HASH
    for event in bundle["events"]:
        del event["hash"]
        event["prevHash"] = head
        head = event["hash"] = chain.digest(event)
    return bundle | {"head": head}


def saved_again(bundle):
    """As an editor on Windows might: a BOM, CRLF, tabs, another order of keys, 0 for 0.0."""

    def number(digits):
        return int(value) if (value := float(digits)).is_integer() else value

    reordered = json.loads(
        json.dumps(bundle), object_pairs_hook=lambda pairs: dict(pairs[::-1]), parse_float=number
    )
    return json.dumps(reordered, indent="\t").replace("\n", "\r\n").encode("utf-8-sig")
