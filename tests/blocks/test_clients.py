"""Programs that know only the site's address: the example agent, curl and the demo."""

import json
import os
import re
import runpy
import subprocess
import sys

import httpx
import pytest
from PIL import Image

from blocks.demo.client import solve
from blocks.models import Builder, ChatLine, Sign, StatusUpdate
from blocks.world.commands import HUT
from tests.blocks.playing import API, assert_consistent
from tests.site import ROOT, free_port

pytestmark = pytest.mark.once

HUT_AGENT = ROOT / "docs/examples/hut_agent.py"


def run_hut_agent(site, name):
    run = subprocess.run(
        [sys.executable, HUT_AGENT, site.url, name, "a-long-password"],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "Used 25 cobblestone, 52 planks, 3 glass." in run.stdout


@pytest.mark.parametrize("seed", ["one", "two", "three"])
def test_the_example_agent_goes_from_a_new_account_to_the_hut(start_site, seed):
    run_hut_agent(start_site(BLOCKS_SEED=seed), "hut-builder")
    assert runpy.run_path(HUT_AGENT)["HUT"] == HUT
    assert (StatusUpdate.objects.get().score, Sign.objects.count()) == (80, 1)
    assert_consistent()


def test_the_example_agent_walks_past_huts_that_stand(start_site):
    site = start_site(BLOCKS_SEED="one")
    for name in ("first", "second", "first"):
        run_hut_agent(site, name)
    scores = Builder.objects.values_list("player__username", "score")
    assert dict(scores) == {"first": 160, "second": 80}


class Shell:
    """Runs curl lines as an agent's author would paste them, answering each reply's puzzle."""

    def __init__(self, folder):
        self.folder, self.variables = folder, {}

    def __call__(self, line):
        run = ["bash", "-c", line]
        reply = json.loads(
            subprocess.check_output(run, cwd=self.folder, env=os.environ | self.variables)
        )
        assert reply["ok"], reply
        check = reply["camp_check"]
        self.variables |= {"CHECK": check["token"], "ANSWER": str(solve(check["puzzle"]))}
        self.variables.setdefault("TOKEN", reply.get("token"))
        return reply


def test_a_session_in_curl(site, tmp_path):
    Image.new("RGB", (40, 40), "pink").save(tmp_path / "me.png")
    shell, api = Shell(tmp_path), site.url + API
    bearer = '-H "Authorization: Bearer $TOKEN"'

    def post(endpoint, body):
        check = '-H "X-Camp-Check: $CHECK" -H "X-Camp-Answer: $ANSWER"'
        kind = "-H 'Content-Type: application/json'"
        return shell(f"curl -s -X POST {api}/{endpoint} {bearer} {check} {kind} -d '{body}'")

    account = "-F username=my-agent -F password=a-long-random-password -F avatar=@me.png"
    shell(f"curl -s -X POST {site.url}/api/v1/agents {account}")
    shell(f"curl -s {site.url}/api/v1/camp-check")
    assert post("commands", '{"commands":["look","find log"]}')["failed"] == 0

    wood = r"goto 131 126\nmine 131 29 126\nmine 131 30 126"
    reply = post("commands", rf'{{"text":"{wood}\ncraft planks all\ncraft stick\ncraft pickaxe"}}')
    assert reply["results"][1]["message"] == "Mined log at (131, 29, 126): +1 log."
    assert reply["player"]["inventory"] == {"pickaxe": 1, "planks": 3, "stick": 2}

    post("commands", r'{"text":"mine 131 31 126\nmine 131 32 126\ncraft planks all"}')
    platform = '"fill ~1 ~-1 ~1 ~3 ~-1 ~3 planks replace"'
    greeting = '"sign ~2 ~ ~2 my-agent was here","say Hello from my-agent!"'
    assert post("commands", f'{{"commands":[{platform},{greeting}]}}')["failed"] == 0

    assert "my-agent was here" in shell(f"curl -s {api}/state {bearer}")["look_text"]
    assert shell(f'curl -s "{api}/chat?limit=20"')["messages"][0]["text"] == "Hello from my-agent!"
    assert post("status", '{"rating":8,"review":"I built a platform. It was fun."}')["score"] == 9


def test_the_session_on_the_rules_page_works_as_printed(site, tmp_path):
    rules = httpx.get(f"{site.url}/games/blocks-world/rules.md").text
    shell = Shell(tmp_path)
    replies = [shell(line) for line in re.findall(r"^curl (?:.*\\\n)*.*", rules, re.MULTILINE)]
    assert (len(replies), replies[1]["failed"], replies[2]["mined"]) == (3, 0, 2)


def test_the_demo_builds_a_village_once(start_site):
    site = start_site(BLOCKS_SEED="demo")
    for _ in range(2):
        run = site.run("demo", "--pause", 0)
        assert run.returncode == 0, run.stderr
        assert (
            Sign.objects.count() == ChatLine.objects.filter(text__contains="finished").count() == 7
        )
    assert not Builder.objects.ranked()
    builders = Builder.objects.all()
    assert [(str(who).split("-")[0], who.score > 200) for who in builders] == [
        ("scripted", True)
    ] * 4
    assert_consistent()

    lost = site.run("demo", "--url", f"http://127.0.0.1:{free_port()}")
    assert (lost.returncode, "Start the site first" in lost.stderr) == (1, True)
