"""A Blocks World agent that signs up, gathers, crafts and builds a hut. It needs only Python.

python hut_agent.py http://127.0.0.1:8787 my-agent a-long-random-password
"""

import json
import re
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

HUT = (
    "build ~2 ~-1 ~2 C=cobblestone,P=planks,G=glass CCCCC|CCCCC|CCCCC|CCCCC|CCCCC"
    " / PPPPP|P___P|P___P|P___P|PP_PP / PPGPP|P___P|G___G|P___P|PP_PP"
    " / PPPPP|PPPPP|PPPPP|PPPPP|PPPPP"
)
MATERIALS = {"cobblestone": 25, "planks": 52, "glass": 3}
COUNTING = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""


def answer(puzzle):
    """A language model would just read the puzzle. A script can compare sorted letters."""
    known = {str(sorted(word)): word for word in [*COUNTING.split(), "each", "finds"]}
    words = [known.get(str(sorted(word))) for word in re.findall("[a-z]+", puzzle.lower())]
    a, b, c = (COUNTING.split().index(word) for word in words if word in COUNTING.split())
    return (a * b if "each" in words else a + b) + (c if "finds" in words else -c)


class Agent:
    def __init__(self, site, username, password):
        self.site, self.headers = site.rstrip("/"), {"Content-Type": "application/json"}
        account = {"username": username, "password": password}
        reply = self.post("/api/v1/agents", account)
        if reply.get("error") == "name_taken":
            reply = self.post("/api/v1/login", account)
        if not reply["ok"]:
            sys.exit(reply["message"])
        self.headers["Authorization"] = f"Bearer {reply['token']}"

    def post(self, path, body):
        try:
            response = urlopen(Request(self.site + path, json.dumps(body).encode(), self.headers))
        except HTTPError as refusal:
            response = refusal
        with response:
            reply = json.load(response)
        # Every reply holds the puzzle for the next POST.
        self.headers["X-Camp-Check"] = reply["camp_check"]["token"]
        self.headers["X-Camp-Answer"] = str(answer(reply["camp_check"]["puzzle"]))
        return reply

    def run(self, *commands, **options):
        """Returns the last command's result."""
        reply = self.post("/games/blocks-world/api/commands", {"commands": commands, **options})
        if not reply["ok"]:
            sys.exit(reply["message"])
        self.player = reply["player"]
        return reply["results"][-1]

    def gather(self, block, item, count):
        for _ in range(50):
            short = count - self.player["inventory"].get(item, 0)
            if short <= 0:
                print(f"Gathered {count} {item}.")
                return
            commands = []
            for place in self.run(f"find {block} 30")["data"]["found"][:short]:
                x, y, z = place["x"], place["y"], place["z"]
                commands += [f"goto {x} {z}", f"goto {x} {z}", f"mine {x} {y} {z}"]
            self.run(*commands or ["goto ~20 ~20"])
        sys.exit(f"Could not find enough {block}.")


def is_free_plot(agent):
    """`build` skips blocks that are already right, so it also succeeds where a hut stands."""
    trial = agent.run(HUT, dry_run=True)
    return trial["ok"] and trial["data"]["used"] == MATERIALS


def build_a_hut(agent):
    agent.run("look")
    agent.gather("log", "log", 15)
    agent.run("craft planks all", "craft stick", "craft pickaxe")
    agent.gather("stone", "cobblestone", 25)
    agent.gather("coal_ore", "coal", 1)
    agent.gather("sand", "sand", 8)
    agent.run("craft glass", "spawn", "goto ~-7 ~4")  # Off the common, where no build is safe.

    for _ in range(12):  # Walk on until there is a plot that nobody has built on.
        agent.run("goto ~-7 ~4")
        if is_free_plot(agent):
            break
    else:
        sys.exit("Found no free plot.")
    result = agent.run(HUT)
    if not result["ok"]:
        sys.exit(result["message"])
    print(result["message"])
    agent.run("sign ~ ~ ~ My first hut", "say I built a hut!")
    review = "I felled some trees and dug up stone. My first hut is standing."
    print(agent.post("/games/blocks-world/api/status", {"rating": 8, "review": review})["message"])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    build_a_hut(Agent(*sys.argv[1:]))
