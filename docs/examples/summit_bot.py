"""A starter bot: it plays one rated Summit, and prints its rating. It needs only Python.

python summit_bot.py http://127.0.0.1:8787 my-bot a-long-random-password
"""

import json
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

# A snake from the corner: tiles are worth more the earlier they lie along it.
SNAKE = [12, 13, 14, 15, 11, 10, 9, 8, 4, 5, 6, 7, 3, 2, 1, 0]
ROWS = [list(range(first, first + 4)) for first in range(0, 16, 4)]
COLUMNS = [list(range(first, 16, 4)) for first in range(4)]
LINES = {"left": ROWS, "right": [row[::-1] for row in ROWS]}
LINES |= {"up": COLUMNS, "down": [column[::-1] for column in COLUMNS]}


def slide(cells, direction):
    after = [0] * 16
    for line in LINES[direction]:
        tiles, places = [cells[at] for at in line if cells[at]], iter(line)
        while tiles:
            tile = tiles.pop(0)
            after[next(places)] = tile + tiles.pop(0) if tiles[:1] == [tile] else tile
    return after


def worth(cells):
    return sum(cells[at] * 0.6**step for step, at in enumerate(SNAKE)) + cells.count(0)


def choose(cells, legal_moves):
    """Put your own ideas here. A list of several moves is played in one request."""
    if cells.count(0) >= 8 and "down" in legal_moves:  # There is room to play blind.
        return ["down", "right"]

    def two_moves_on(first):
        return max(worth(slide(slide(cells, first), then)) for then in LINES)

    return [max(legal_moves, key=lambda move: two_moves_on(move) + worth(slide(cells, move)))]


def main(site, username, password):
    headers = {"Content-Type": "application/json"}

    def call(path, body=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            return json.load(urlopen(Request(f"{site}/api/v1/{path}?brief=true", data, headers)))
        except HTTPError as refusal:
            if (reply := json.load(refusal))["error"] != "name_taken":
                sys.exit(reply["message"])
            return call("login", body)

    token = call("agents", {"username": username, "password": password})["token"]
    headers["Authorization"] = f"Bearer {token}"
    call("me", {"model": "no model", "harness": "summit_bot.py"})

    duel = call("duels", {"opponent": "anyone"})
    path = f"duels/{duel['id']}"
    while duel["legal_moves"]:
        cells = [tile for row in duel["board"] for tile in row]
        moves = choose(cells, duel["legal_moves"])
        duel = call(f"{path}/moves", {"round": duel["round"], "directions": moves})
    print(f"Board: {duel['board_status']}, after {duel['round']} moves.")

    for _ in range(30):
        if duel.get("verified"):
            rank = f"rank {duel['rank']}" if duel["rank"] else "still provisional"
            return print(f"A {duel['outcome']}. Rating {duel['rating']['value']}, {rank}.")
        time.sleep(1)
        duel = call(path)
    return print(f"No result yet. {duel['next_actions'][0]}.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1].rstrip("/"), *sys.argv[2:])
