"""What must stay the same in a reply, whichever release gives it."""

import hashlib
import json
import re

FLEETING = {"present", "agent_check", "camp_check"}
WORDING = {"message", "next_actions", "profile_url", "replay_url"}


def gist(path, status, body):
    if status != 200:
        return status
    if path.endswith(("/bundle", "/journal")):
        return hashlib.sha256(body).hexdigest()
    if path == "/deck":
        return json.loads(re.search(rb'id="page" type="application/json">(.*?)</', body)[1])
    if path.startswith("/daily/") and "?server=" in path:  # No API gives a server's board.
        return places_on(body.decode())
    if path == "/learn":
        return {mark: body.count(f'aria-label="{mark}"'.encode()) for mark in ("Passed", "Earned")}
    if body.lstrip().startswith(b"<"):  # A page may be redesigned, but lists the same duels.
        return list(dict.fromkeys(re.findall(r"/duels/([0-9a-f-]{36})", body.decode())))
    reply = json.loads(body)
    if isinstance(reply, dict):
        return {name: reply[name] for name in reply if name not in WORDING}
    return reply


def places_on(page):
    """The rank and name in each row of a page's table. An avatar's initial is no name."""
    rows = re.findall(r"<tr.*?</tr>", page.partition("<tbody")[2].partition("</tbody>")[0], re.S)
    texts = (re.sub(r"<[^>]*>", " ", row) for row in rows)
    return [" ".join(re.findall(r"\d+|\w{2,}", text)[:2]) for text in texts]


def as_far_as(old, new):
    """The new reply, less the fields that were added since the old."""
    if isinstance(old, dict) and isinstance(new, dict):
        new = new | {name: old[name] for name in FLEETING & old.keys()}
        return {name: as_far_as(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new
