"""The replay page in a browser, against a real site and its workers."""

import gzip
import json
import re
from zipfile import ZipFile

from playwright.sync_api import expect

from duels.game.rules.board import legal_moves
from duels.game.rules.verse import write_code
from tests.conftest import PHONE, accessibility_problems
from tests.duels.players import is_playing, short_lived_move
from tests.fingers import OFFSETS, Fingers
from tests.review.games import ask_jev, jev_duel, jev_scribe, resealed, saved_again
from tests.site import wait_for


class Player:
    """Plays through the API with a page's cookies."""

    def __init__(self, page, site):
        self.page, self.site = page, site
        page.goto(f"{site.url}/replays/open")

    def post(self, path, **body):
        [token] = (c["value"] for c in self.page.context.cookies() if c["name"] == "csrftoken")
        url = f"{self.site.url}/api/v1/duels{path}"
        self.duel = self.page.request.post(url, data=body, headers={"X-CSRFToken": token}).json()
        return self.duel

    def play(self, most=2048):
        """Gives each position on the way."""
        seen = [self.duel["you"]]
        while is_playing(self.duel) and len(seen) <= most:
            move = {"round": len(seen) - 1, "direction": short_lived_move(self.duel)}
            seen.append(self.post(f"/{self.duel['id']}/moves", **move)["you"])
        return seen

    @property
    def replay(self):
        return f"{self.site.url}/duels/{self.duel['id']}/replay"


def expect_cells(board, cells):
    rows = (", ".join(str(tile or "empty") for tile in cells[n * 4 : n * 4 + 4]) for n in range(4))
    label = " ".join(f"Row {n}: {row}." for n, row in enumerate(rows, start=1))
    expect(board).to_have_attribute("aria-label", re.compile(re.escape(label)))


def open_file(page, site, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    page.goto(f"{site.url}/replays/open")
    page.set_input_files(
        "#file", {"name": "duel.json", "mimeType": "text/plain", "buffer": content}
    )


def open_tab(page, name):
    if name == "Lab":
        open_tab(page, "Record")
        page.get_by_role("link", name="decision lab").click()
    else:
        page.get_by_role("navigation", name="Analysis").get_by_text(name).click()


def test_friends_replay_verify_export_and_share(new_page, site):
    host, guest = Player(new_page(), site), Player(page := new_page(), site)
    duel = host.post("", opponent="friend")
    guest.post(f"/{duel['id']}/join", invite=duel["invite"])
    seen = guest.play(30)
    guest.post(f"/{duel['id']}/resign")
    host.post(f"/{duel['id']}/resign")

    page.goto(f"{guest.replay}?round=7")
    expect_cells(board := page.locator("#board-1"), seen[7]["cells"])
    expect(page.locator("#odds svg")).to_be_visible()  # The coach has answered.
    page.wait_for_load_state("networkidle")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for key, round_ in (
        ("ArrowRight", 8),
        ("Shift+ArrowRight", 18),
        ("ArrowLeft", 17),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        expect_cells(board, seen[round_]["cells"])
        expect(page.locator("#score-1")).to_have_text(str(seen[round_]["score"]))
    page.get_by_label("Moves a second").select_option("100")
    page.get_by_role("button", name="Play").click()
    expect_cells(board, seen[30]["cells"])
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.locator(".u-over").first.click()  # In its middle.
    expect(page.locator("#caption")).to_have_text("15 / 30")
    expect(page).to_have_url(re.compile(r"\?round=15$"))
    assert [url for url in requests if "/api/" in url and "/analysis?" not in url] == []
    best_move = page.locator("#best-move-1")
    expect(best_move).to_contain_text(re.compile(r"Best: .+% to make \d+"))
    expect(best_move).to_have_attribute("href", f"/analysis?board={write_code(seen[15]['cells'])}")

    open_tab(page, "Coach")
    expect(page.locator("#coach-seats [aria-pressed=true]")).to_have_text(guest.duel["you"]["name"])
    open_tab(page, "Record")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#report")).to_contain_text("30 moves are legal")
    with page.expect_download() as download:
        page.get_by_role("button", name="Tables").click()
    assert len(ZipFile(download.value.path()).read("moves.jsonl").splitlines()) == 30
    with page.expect_download() as for_verse:
        page.locator("#record-panel").get_by_role("link", name=guest.duel["you"]["name"]).click()

    own_data = page.context.new_page()
    own_data.goto(f"{site.url}/players/me")
    with own_data.expect_download() as data:
        own_data.get_by_text("Download my data").click()
    assert f"bundles/{duel['id']}.json" in ZipFile(data.value.path()).namelist()

    stranger = new_page()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Copy link")).to_be_hidden()
    assert stranger.goto(guest.replay).status == 404
    page.get_by_label("Anyone with the link").check()
    expect(page.locator("#share-state")).to_contain_text("The link works")
    stranger.goto(link := page.get_by_label("Link", exact=True).input_value())
    expect_cells(stranger.locator("#board-1"), seen[15]["cells"])
    page.get_by_label("Private").check()
    expect(page.locator("#share-state")).to_contain_text("It is private")
    assert stranger.goto(link).status == 404

    page.goto(f"{site.url}/replays/open")
    page.set_input_files("#file", download.value.path())
    expect(page.locator("#problem")).to_contain_text("This is a zip")
    bundle = page.request.get(f"{site.url}/api/v1/duels/{duel['id']}/bundle").body()
    open_file(page, site, gzip.compress(bundle))
    expect_cells(board, seen[30]["cells"])
    page.get_by_role("button", name="Link", exact=True).click()
    expect(page.locator("#link")).to_have_value(re.compile(f"^{site.url}/replays/."))
    open_file(page, site, for_verse.value.path().read_bytes())
    expect_cells(page.locator("#board"), seen[30]["cells"])


def test_the_coach_hides_the_better_move_until_it_is_tried(new_page, site):
    page = new_page(**PHONE)
    open_file(page, site, jev_duel(200))
    open_tab(page, "Coach")
    expect(page.locator("#lesson")).to_be_visible()
    address = page.url.split("#")[0].split("?")[0].replace("/replays/", "/api/v1/imports/")
    review = page.request.get(f"{address}/coach").json()["seats"][0]
    mistakes = review["mistakes"]
    expect(page.locator("#mistakes button")).to_have_count(len(mistakes))
    expect(page.locator("#marks i")).to_have_count(len(mistakes))
    expect(page.locator("#coach-title")).to_contain_text(f"{len(mistakes)} moves")

    first, answer = mistakes[0], page.locator("#answer")
    best_move = page.locator("#best-move-0 .best-move-words")
    expect(best_move).to_be_visible()
    page.get_by_role("button", name="Try it from here").click()
    expect(page.locator("#scratch-note")).to_be_in_viewport()
    expect_cells(page.locator("#scratch-board"), first["cells"])
    expect_cells(page.locator("#board-0"), first["cells"])
    expect(best_move).to_be_hidden()
    page.keyboard.press(f"Arrow{first['played'].title()}")
    expect(page.locator("#scratch-note")).to_contain_text("the mistake that was played")
    expect(answer).to_be_hidden()
    page.get_by_role("button", name="Start again").click()
    page.locator(f"#scratch-pad [data-direction={first['better']}]").tap()
    expect(answer).to_contain_text(f"{first['better'].title()} was better")
    expect(answer.locator(".board")).to_have_count(len(legal_moves(tuple(first["cells"]))))
    expect_cells(page.locator("#board-0"), first["cells"])

    page.locator("#mistakes button").nth(1).click()
    expect(answer).to_be_hidden()
    page.get_by_role("button", name="Show the better move").click()
    expect(answer).to_contain_text(f"{mistakes[1]['better'].title()} was better")

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for tab in ("Charts", "Coach", "Stats", "Lab", "Record"):
            open_tab(page, tab)
            expect(page.locator("#lab[aria-busy=true]:visible")).to_have_count(0)
            page.evaluate("scrollTo(0, 0)")
            assert accessibility_problems(page) == []
            assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_lab_fetches_a_round_of_a_live_jev_duel_when_asked(page, start_site, jev):
    player = Player(page, site := start_site(**jev.env))
    duel = player.post("", opponent="jev", level="hard")
    wait_for(lambda: len(jev.requests) > 4)
    player.post(f"/{duel['id']}/resign")
    asked = []
    page.on("request", lambda request: "/lab?" in request.url and asked.append(request.url))
    page.goto(player.replay)
    expect(page.locator("#terms")).to_contain_text("had already played on")
    expect(page.locator("#score-1")).to_have_text("0")
    page.goto(f"{player.replay}?round=2")
    expect(page.locator(".chart")).to_have_count(4)
    assert asked == []

    open_tab(page, "Lab")
    state = jev.requests[2]["state"]
    expect(page.locator(".candidate")).to_have_count(len(state["candidates"]))
    for direction, candidate in state["candidates"].items():
        expect_cells(page.get_by_label(f"After {direction}."), candidate["afterstate"])
    expect(page.locator(".candidate.chosen .distribution")).to_have_count(3)
    page.get_by_text("Request 1: answered").click()
    assert json.loads(page.locator("#lab pre").first.inner_text()) == jev.requests[2]
    page.get_by_role("button", name="On a move").click()
    expect(page.locator("#lab-title")).to_have_text("Choosing move 4")
    assert asked == [f"{site.url}/api/v1/duels/{duel['id']}/lab?seat=1&round={n}" for n in (2, 3)]


def test_a_file_is_verified_first_and_its_text_stays_text(page, site):
    markup = "<img src=x id=planted>"
    scribe = jev_scribe(5)
    ask_jev(scribe, fails=True, error=markup, requestId=markup, rejected=markup, status=[markup])
    scribe.events[0]["data"]["manifest"]["model"] = markup
    scribe.events[1]["data"]["state"]["candidates"].get("left", {})["lookahead"] = {"depth": markup}
    forged = resealed(scribe.bundle())

    open_file(page, site, "\r\n".join(map(json.dumps, forged["events"])).encode())
    expect(page.get_by_role("alert")).to_contain_text("Download the duel's bundle")
    assert accessibility_problems(page) == []
    open_file(page, site, forged | {"head": "0" * 64})
    expect(page.get_by_role("alert")).to_contain_text("head is wrong")

    open_file(page, site, saved_again(forged))
    expect(page.get_by_text("Imported from a file")).to_be_visible()
    open_tab(page, "Stats")
    expect(page.get_by_role("row", name="Model")).to_contain_text(markup)
    expect(page.get_by_role("row", name="Estimated cost")).to_contain_text("unknown")
    open_tab(page, "Lab")
    expect(page.locator("#lab")).to_contain_text(markup)
    open_tab(page, "Coach")
    expect(page.locator("#coach-title")).to_contain_text("waits for the end")
    expect(page.locator("#planted")).to_have_count(0)


def test_a_summits_odds_lead_to_its_lesson_and_deck_in_a_turned_corner(new_page, site):
    player = Player(page := new_page(**PHONE), site)
    page.evaluate(
        "import('/static/duels/turn.js').then(({TURNS, rememberTurn}) => rememberTurn(TURNS[3]))"
    )
    shown = {"up": "Down", "down": "Up", "left": "Right", "right": "Left"}  # It is upside down.
    duel = player.post("", opponent="engine", format="summit", level="master")
    player.play()
    path = f"{site.url}/api/v1/duels/{duel['id']}/coach"
    wait_for(lambda: page.request.get(path).json().get("ready"))
    mistakes = page.request.get(path).json()["seats"][0]["mistakes"]

    page.goto(player.replay)
    expect(page.locator("#odds")).to_contain_text("expert level played on")
    expect(page.locator("#odds polyline")).to_have_count(2)
    expect(page.locator(".odds-mark")).to_have_count(len(mistakes))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    last = mistakes[-1]
    page.locator(".odds-mark").last.press("Enter")
    expect(page.locator("#lesson-title")).to_have_text(
        re.compile(f"Move {last['round'] + 1}: you played . {shown[last['played']]}")
    )
    expect_cells(page.locator("#board-0"), last["cells"][::-1])

    page.get_by_role("link", name="Your mistakes").click()
    cards = min(len(mistakes), 3)
    expect(page.locator("#deck-state")).to_contain_text(f"{cards} to try")
    expect_cells(page.locator("#scratch-board"), mistakes[0]["cells"][::-1])
    with page.expect_response("**/tries"):
        page.keyboard.press(f"Arrow{shown[mistakes[0]['better']]}")
    expect(page.locator("#scratch-note")).to_contain_text(f"Yes. {shown[mistakes[0]['better']]}")
    assert accessibility_problems(page) == []
    page.reload()
    left = f"{cards - 1} to try" if cards > 1 else "None is due"
    expect(page.locator("#deck-state")).to_contain_text(left)


def test_a_resigned_race_names_a_best_move_up_to_its_last_move_and_none_after(page, site):
    player = Player(page, site)
    duel = player.post("", opponent="engine", format="summit")
    player.post(f"/{duel['id']}/moves", direction="up", round=0)
    player.post(f"/{duel['id']}/resign")
    page.goto(f"{player.replay}?round=0")
    words = page.locator("#best-move-0 .best-move-words")
    expect(words).to_contain_text(re.compile(r"Best: .+% to make 8192"))
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(1000)  # Time enough to ask, and to be refused.
    expect(words).to_be_empty()


def test_a_result_has_its_costliest_move_to_try_again_in_the_dialog(new_page, site):
    player = Player(page := new_page(**PHONE, reduced_motion="reduce"), site)
    duel = player.post("", opponent="anyone")
    player.play()
    page.goto(address := f"{site.url}/duels/{duel['id']}")
    expect(page.locator("#result-odds polyline")).to_have_count(1, timeout=60_000)
    coach = page.request.get(f"{site.url}/api/v1/duels/{duel['id']}/coach").json()
    worst = coach["seats"][0]["mistakes"][0]
    expect(page.locator("#costliest")).to_contain_text(f"Move {worst['round'] + 1} cost the most")
    expect(page.locator("#result")).to_be_visible()
    assert accessibility_problems(page) == []

    page.get_by_role("button", name="Try it again").tap()
    expect_cells(board := page.locator("#result #scratch-board"), worst["cells"])
    buttons = page.locator("#result button:visible").all()
    places = [each.bounding_box() for each in buttons]
    across, down = OFFSETS[worst["better"]]
    board.hover(position={"x": 100, "y": 100})
    page.mouse.down()
    board.hover(position={"x": 100 + 50 * across, "y": 100 + 50 * down})
    page.mouse.up()
    expect(page.locator("#answer")).to_contain_text(f"{worst['better'].title()} was better")
    assert [each.bounding_box() for each in buttons] == places
    assert accessibility_problems(page) == []

    page.get_by_role("button", name="Back to the result").tap()
    expect(page.locator("#result-verdict")).to_be_visible()
    assert page.url == address

    page.get_by_role("button", name="Try it again").tap()
    Fingers(page).zoom_in_on(board)
