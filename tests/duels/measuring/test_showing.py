from io import BytesIO
from pathlib import Path

import pytest

from duels.game.minds import prompt
from duels.game.record import bundle, verifier
from tests.conftest import PHONE, accessibility_problems
from tests.standins.models import first_legal, said

GAMES = [["--moves", "12"], ["--format", "endless"], ["--goal", "1024"]]
SCRIPT = "<img/src=x/onerror=alert(1)>"


def opened(client, path):
    file = BytesIO(path.read_bytes())
    return client.get(client.post("/api/v1/imports", {"file": file}).json()["url"])


@pytest.mark.once
@pytest.mark.django_db
@pytest.mark.parametrize("gives_up", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_a_models_game_verifies_and_opens_on_the_site(server, measure, client, game, gives_up):
    if gives_up:
        server.models["first"] = lambda q: "" if "Moves made: 5" in q else first_legal(q)
    own = measure("--seeds", "1", "--keep", "kept", game=game)["policies"]["model:first"]
    replay = verifier.verify(bundle.load(kept := Path("kept/model-first-0.json")))
    assert [replay.match.seats[0].board.score] == own["scores"]
    assert (replay.match.status == "resigned") == gives_up
    assert replay.manifest["bench"] == {
        "policy": "model:first",
        "seat": 0,
        "prompt": prompt.VERSION,
    }
    assert opened(client, kept).context["page"]["names"][0] == "model:first"


@pytest.mark.once
@pytest.mark.django_db
def test_the_site_shows_only_a_name_that_looks_like_a_programs(server, measure, client):
    server.models[SCRIPT] = first_legal
    measure("--seeds", "1", "--keep", "kept", policies=f"model:{SCRIPT}")
    (kept,) = Path("kept").iterdir()
    assert opened(client, kept).context["page"]["names"][0] == "Script"


def test_the_coach_finds_a_weak_player_less_accurate_and_names_its_habits(measure):
    found = measure(policies="model:first,hard", game=["--moves", "300"])["policies"]
    weak, strong = (found[name]["coach"] for name in ("model:first", "hard"))
    assert weak["differed"] / weak["moves"] > strong["differed"] / strong["moves"]
    assert weak["accuracy"] < (strong["accuracy"] or 100)
    assert len(weak["habits"]) == 3
    for habit in weak["habits"]:
        assert habit["played"].title() in habit["reason"]
    assert "`" not in measure(game=["--moves", "2"], as_json=False)


@pytest.mark.parametrize(("game", "scheme"), [(GAMES[0], "light"), (GAMES[2], "dark")])
def test_the_page_stands_alone_fits_a_phone_and_keeps_a_models_words_as_text(
    server, measure, new_page, game, scheme
):
    server.models[SCRIPT] = first_legal
    server.script += [said(f"{SCRIPT}\x1b[2J" + "x" * 100)]
    found = measure("--html", "out/page.html", policies=f"easy,model:{SCRIPT}", game=game)
    page, loaded = new_page(**PHONE, color_scheme=scheme), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(address := Path("out/page.html").resolve().as_uri())
    text = page.inner_text("main")
    assert found["differences"][0]["verdict"] in text
    assert f"{found['policies']['easy']['mean_score']:,.0f} (" in text
    assert prompt.VERSION in text
    assert page.inner_text("q").startswith(f"{SCRIPT}[2J")
    assert (loaded, page.locator("img").count()) == ([address], 0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert not accessibility_problems(page)
