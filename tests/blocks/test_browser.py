"""The spectators' page, in Chromium, against a live site."""

import hashlib
import io
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image, ImageChops
from playwright.sync_api import expect

from arcade.accounts.models import HiddenPlayer, Player
from blocks import actions, moderation
from blocks.models import ChatLine, Sign
from blocks.world.tables import ID
from tests.blocks.playing import Agent, all_blocks
from tests.conftest import PHONE, accessibility_problems
from tests.fingers import Fingers
from tests.site import wait_for

SMALL = {"viewport": {"width": 900, "height": 480}}  # WebGL is drawn in software here.
NEAR = "#view=103,30,100,18,0,0.4"
MARKUP = "<img src=x onerror=alert(1)><b>hi</b>"


@pytest.fixture
def ada(meadow, site):
    return Agent("ada", at=(100, 29, 100), site=site, red_concrete=500, glass=9, pickaxe=1)


class Spectator:
    def __init__(self, page, site, address=""):
        self.page = page
        page.goto(f"{site.url}/games/blocks-world{address}")
        self.wait_until_drawn()
        expect(page.locator("#status")).to_have_text("Live")

    def ask(self, expression):
        """Evaluate with the page module's exports in scope."""
        return self.page.evaluate(
            "import(document.querySelector('[src$=\"blocks/page.js\"]').src).then("
            f"async ({{ world, feed, stage, viewpoint, crowd }}) => {expression})"
        )

    def wait_for(self, expression):
        wait_for(lambda: self.ask(expression), what=expression)

    def wait_until_drawn(self):
        expect(self.page.locator("#surface")).to_have_attribute(
            "aria-busy", "false", timeout=90_000
        )

    def wait_until_still(self):
        def draws_nothing():
            frames = self.ask("stage.frames")
            for _ in range(5):
                self.page.evaluate("new Promise(requestAnimationFrame)")
            return self.ask("stage.frames") == frames and not self.ask("stage.view.isBusy")

        wait_for(draws_nothing, what="the page to stop drawing")

    def picture(self):
        """The canvas alone."""
        self.wait_until_still()
        self.ask("document.querySelectorAll('#labels, .corner').forEach((e) => (e.hidden = true))")
        png = self.page.locator("#surface canvas").screenshot()
        self.ask("document.querySelectorAll('#labels, .corner').forEach((e) => (e.hidden = false))")
        return Image.open(io.BytesIO(png)).convert("RGB")

    def shows(self, blocks):
        digest = "[...new Uint8Array(await crypto.subtle.digest('SHA-256', world.blocks))]"
        return (
            bytes(self.ask(digest)) == hashlib.sha256(blocks.transpose(0, 2, 1).tobytes()).digest()
        )


def red_pixels(image):
    red, green, _ = image.split()
    return sum(ImageChops.subtract(red, green).histogram()[70:])


def earth_pixels(image):
    red, green, _ = image.split()
    return sum(ImageChops.subtract(red, green).histogram()[10:70])


def test_blocks_moves_signs_and_chat_arrive_live_and_stay_text(new_page, ada, site):
    Player.objects.filter(username="ada").update(name=MARKUP)
    ada.do("look")
    watcher = Spectator(new_page(**SMALL), site, NEAR)
    page, before = watcher.page, watcher.picture()
    meshed, tag = watcher.ask("stage.view.terrain.built"), page.locator(".name-tag").bounding_box()

    ada.do("fill 101 29 98 105 32 98 red_concrete", f"sign 102 29 102 {MARKUP}", "goto 106 100")
    ada.do(f"say {MARKUP}")
    expect(page.locator(".bubble")).to_have_text(MARKUP)
    ada.post("status", rating=9, review=MARKUP)
    for where in ("#chat p", "#chat strong", ".sign-board bdi", ".name-tag bdi", "#reviews p"):
        expect(page.locator(where)).to_have_text(MARKUP)
    expect(page.locator("#top .score")).to_have_text("20")
    assert page.locator("main b, main img:not(#build-picture)").count() == 0

    assert red_pixels(watcher.picture()) > red_pixels(before) + 5000
    assert page.locator(".name-tag").bounding_box()["x"] > tag["x"] + 100
    assert watcher.ask("stage.view.terrain.built") == meshed + 1
    assert watcher.shows(all_blocks())

    page.locator("#surface").click(position={"x": 278, "y": 190})
    expect(page.locator("#inspector")).to_contain_text(
        re.compile("red concrete.*z 98.*Placed by <img", re.S)
    )

    ada.do(f"say {'x' * 280}")
    expect(page.locator(".bubble")).to_have_text("x" * 90 + "…")
    expect(page.locator("#chat p").last).to_have_text("x" * 280)
    moderation.remove_words(ChatLine.objects.all())
    expect(page.locator("#chat li")).to_have_count(0)


def test_an_open_page_follows_what_staff_take_back(new_page, ada, site):
    bare, since = all_blocks(), timezone.now()
    bob = Agent("bob", at=(110, 29, 110), site=site)
    ada.do("sign 103 29 100 rude", "say rude", "fill 101 29 96 102 29 97 glass")
    bob.do("mine 111 28 111")
    bob.do("mine 112 28 111")
    watcher = Spectator(new_page(**SMALL), site, "#view=103.5,29,100.5,18,0,0.4&map")
    page, story = watcher.page, watcher.page.locator("#block-story")
    page.locator("#surface").press("Enter")
    expect(story).to_have_text("Placed by adarude")

    hiding = HiddenPlayer.objects.create(player=ada.player, reason="Rude")
    expect(story).to_have_text("Placed by a builder")
    expect(page.locator("main")).not_to_contain_text(re.compile(r"rude|\bada\b"))
    page.locator("#history").fill("600")
    bare[111, 28, 111] = ID["air"]
    wait_for(lambda: watcher.shows(bare), what="a history without ada")
    page.locator("#go-live").click()

    hiding.delete()
    expect(story).to_have_text("Placed by adarude")
    moderation.remove_signs(Sign.objects.all())
    expect(story).to_have_text("Natural")

    page.locator("#history").fill("600")
    watcher.wait_for("world.at(112, 28, 111) && world.at(101, 29, 96)")
    moderation.roll_back(ada.builder, since)
    wait_for(lambda: watcher.shows(bare), what="the rollback to reach the time-lapse")


def test_the_page_catches_up_after_a_drop_a_gap_and_a_pruned_log(new_page, ada, site):
    page, line = new_page(**SMALL), {"open": True}

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: line["open"] and socket.send(message))

    page.route_web_socket("**/ws/blocks-world*", relay)
    watcher = Spectator(page, site, NEAR + "&map")

    def assert_catches_up():
        wait_for(lambda: watcher.shows(all_blocks()), what="the page to match the server")

    line["open"] = False
    ada.do("clear 95 20 95 99 28 99", "say lost")
    assert not watcher.shows(all_blocks())
    line["open"] = True
    ada.do("place 101 29 100 glass")
    assert_catches_up()
    expect(page.locator("#chat p")).to_have_text("lost")

    for prune in (False, True):
        site.kill("web")
        expect(page.locator("#status")).not_to_have_text("Live")
        # She plays on in this process, as if through another server.
        actions.run_commands(
            ada.player, [f"fill 90 {30 + prune} 90 99 {30 + prune} 99 red_concrete"]
        )
        if prune:
            moderation.prune_changes(timezone.now() + timedelta(seconds=1))
        assert not watcher.shows(all_blocks())
        site.start("web")
        assert_catches_up()
        expect(page.locator("#status")).to_have_text("Live")


def test_the_time_lapse_runs_from_what_is_left_of_the_log(new_page, ada, site):
    ada.do("fill 101 29 98 105 29 98 red_concrete")
    moderation.prune_changes(timezone.now())
    states = [all_blocks()]
    for command in ["fill 101 30 98 105 30 98 glass", "clear 101 28 98 103 30 98"]:
        ada.do(command)
        states.append(all_blocks())

    watcher = Spectator(new_page(**SMALL), site, "#map")
    for position, blocks in [("0", states[0]), ("500", states[1])]:
        watcher.page.fill("#history", position)
        wait_for(lambda blocks=blocks: watcher.shows(blocks), what="the past")
    ada.do("place 101 33 98 glass", "say meanwhile")
    expect(watcher.page.locator("#chat p")).to_have_text("meanwhile")
    assert watcher.shows(states[1])
    watcher.page.click("#play")
    expect(watcher.page.locator("#moment")).to_have_text("Now")
    assert watcher.shows(all_blocks())


def test_getting_about(new_page, ada, site):
    ada.do("fill 101 29 98 105 32 98 red_concrete", "goto 80 100")
    page = new_page(**SMALL, reduced_motion="reduce")
    watcher = Spectator(page, site)
    assert watcher.ask("[viewpoint.x, viewpoint.z]") == [103.5, 98.5]  # Where the action is.

    page.click("#online button")
    ada.do("goto 60 110")
    watcher.wait_for("viewpoint.x === 60.5 && viewpoint.z === 110.5")
    page.click("[data-shows=top-sheet]")
    page.click("#top button")
    watcher.wait_for("viewpoint.x === 103.5 && !viewpoint.following")
    page.click("#close-build")
    page.focus("#surface")

    before = watcher.ask("({ ...viewpoint, onMove: null })")
    page.mouse.move(250, 250)
    page.mouse.down()
    page.mouse.move(200, 250)
    page.mouse.up()
    page.mouse.wheel(0, 300)
    page.keyboard.press("ArrowUp")
    watcher.wait_for(f"viewpoint.yaw > {before['yaw']} && viewpoint.z < {before['z']}")
    watcher.wait_for(f"viewpoint.distance > {before['distance']}")

    uncut = watcher.picture()
    page.fill("#cut", "27")
    expect(page).to_have_url(
        re.compile(re.escape(f"#view={watcher.ask('String(viewpoint)')}&cut=27"))
    )
    cut = watcher.picture()
    assert red_pixels(cut) < 500 < red_pixels(uncut)
    assert earth_pixels(cut) > earth_pixels(uncut) + 50_000
    linked = Spectator(new_page(**SMALL), site, page.url[page.url.index("#") :] + "&map")
    assert linked.ask("[String(viewpoint), world.cut]") == watcher.ask("[String(viewpoint), 27]")
    assert linked.ask("world.at(50, world.top(50, 50), 50)") == ID["dirt"]


def test_a_lost_context_is_rebuilt_or_else_the_map_shows(new_page, ada, site):
    ada.do("fill 101 29 98 105 32 98 red_concrete")
    watcher = Spectator(new_page(**SMALL), site, NEAR)
    before = watcher.picture()
    assert red_pixels(before) > 5000
    watcher.ask(
        "{ const { renderer, canvas } = stage.view; renderer.forceContextLoss();"
        "canvas.addEventListener('webglcontextlost', () =>"
        "setTimeout(() => renderer.forceContextRestore()), { once: true }); }"
    )
    watcher.wait_for("!stage.view.renderer.getContext().isContextLost()")
    wait_for(lambda: watcher.picture() == before, what="the same picture")

    watcher.ask("stage.view.renderer.forceContextLoss()")
    expect(watcher.page.locator("#surface")).to_have_attribute("data-view", "map")


def test_a_phone_without_webgl_gets_a_live_map_that_pinches(new_page, ada, site):
    page = new_page(**PHONE)
    page.add_init_script(
        "const real = HTMLCanvasElement.prototype.getContext;"
        "HTMLCanvasElement.prototype.getContext ="
        "function (kind) { return kind === '2d' ? real.call(this, kind) : null; };"
    )
    watcher = Spectator(page, site, NEAR)
    expect(page.locator("#stage-note")).to_contain_text("no WebGL")
    ada.do("fill 101 29 98 105 29 102 red_concrete", "say hello")
    expect(page.locator("#chat p")).to_have_text("hello")
    assert red_pixels(watcher.picture()) > 5000

    Fingers(page).touch([(150, 330), (210, 330)], [(120, 330), (240, 330)])
    watcher.wait_for("viewpoint.distance < 10")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_pages_are_accessible(new_page, ada, site):
    ada.do("place 101 29 100 glass", "say hello")
    for scheme in ("light", "dark"):
        page = Spectator(new_page(color_scheme=scheme), site, "#map").page
        for sheet in ("chat", "top", "join"):
            page.click(f"[data-shows={sheet}-sheet]")
            assert accessibility_problems(page) == []
        page.goto(f"{site.url}/games/blocks-world/rules")
        assert accessibility_problems(page) == []


def test_a_shared_link_opens_on_its_build_and_shares_it_on(ada, site, new_page):
    helper = Agent("helper", at=(44, 29, 60), site=site, glass=9)
    ada.do("goto 80 80", "goto 60 70", "goto 40 60", "fill 41 29 61 43 35 63 red_concrete")
    ada.do("trust helper")
    helper.do("fill 41 36 61 43 36 63 glass")
    link = ada.post("status", rating=8, review="A tower.").json()["share_url"]
    ada.do("spawn", "fill ~5 ~ ~5 ~6 ~ ~6 red_concrete")  # The action is elsewhere.

    page = new_page(**PHONE)
    spectator = Spectator(page, site, f"?{link.partition('?')[2]}#map")
    assert spectator.ask("[viewpoint.x, viewpoint.z]") == [42.5, 62.5]
    expect(page.locator("#build li")).to_have_text(["ada63 blocks", "helper9 blocks"])
    page.locator("#build").get_by_role("link", name="helper").click()
    page.wait_for_url("**/players/*")
    page.go_back(wait_until="commit")
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_label("Link", exact=True)).to_have_value(link)
    expect(page.locator("#build-picture")).to_have_js_property("naturalWidth", 1200, timeout=60_000)
    assert not accessibility_problems(page)
    page.get_by_role("button", name="Done").first.click()

    page.locator("#close-build").click()
    assert "build=" not in page.url
    page.locator("#surface").press("Enter")
    page.get_by_role("button", name="Share this build").click()
    expect(page.get_by_label("Link", exact=True)).to_have_value(link)

    HiddenPlayer.objects.create(player=helper.player, reason="A test")
    expect(page.locator("#build li")).to_have_text(["ada63 blocks"])
    expect(page.locator("#share-credits li")).to_have_text(["ada63 blocks"])
    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    expect(page.locator("#build-note")).to_have_text("This build is no longer on show.")
    expect(page.locator("#share-dialog")).to_be_hidden()
