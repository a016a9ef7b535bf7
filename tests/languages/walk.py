"""A player's way round the site, in any language. Each stop yields its name and its page."""

from django.utils import timezone
from playwright.sync_api import expect

from duels.game.rules.board import legal_moves
from duels.game.study import guide
from duels.game.study.lessons import LESSONS
from duels.heats.models import Finish, NightHeat
from duels.models import Duel
from duels.solo.models import Game
from tests.casual import pages as casual
from tests.casual.games import Casual
from tests.conftest import PHONE
from tests.duels.pages import opened_duel, press, stored_board, way_to_the_summit
from tests.duels.players import Browser
from tests.records.files import file_of
from tests.site import wait_for
from tests.standins.discord import GUILD


class Walk:
    def __init__(self, site, new_page, **options):
        self.site, self.new_page, self.options = site, new_page, PHONE | options

    def page(self, player=None):
        page = self.new_page(**self.options)
        if player:
            key = Browser(player).client.session.session_key
            page.context.add_cookies([{"name": "sessionid", "value": key, "url": self.site.url}])
        return page

    def visit(self, page, *paths):
        for path in paths:
            page.goto(self.site.url + path, wait_until="networkidle")
            yield path, page

    def first_climb(self, page):
        yield from self.visit(page, "/")
        page.locator(".ways form button").tap()
        duel = opened_duel(page)
        yield "the first climb", page
        for direction in way_to_the_summit(duel):
            stops = guide.advice(stored_board(duel).cells, duel.format.goal)["stops"]
            move(page, duel, direction, insists=direction in stops)
        expect(page.locator("#result-learn")).to_be_visible()
        wait_for(lambda: Duel.objects.get(pk=duel.pk).verified, what="its verification")
        page.wait_for_timeout(1500)
        yield "its result", page
        yield from self.visit(page, "/", "/learn", "/learn/corner")
        press(page, LESSONS["corner"].positions[0].wrong_moves[0])
        expect(page.locator("#lesson-board .marked")).to_be_visible()
        yield "a wrong answer", page

    def casual_game(self, page):
        page.goto(f"{self.site.url}/solo")
        page.locator("#choose-size").tap()
        yield "the sizes", page
        page.locator("[value='3x4']").check()
        page.locator("#confirm-new").tap()
        casual.play(page, 1000)
        page.locator("#undo").tap()
        yield "a game with Undo", page
        casual.play(page, 1000)
        expect(page.locator("#play-again")).to_be_visible()
        yield "a game that is over", page
        casual.until(page, lambda: Game.objects.filter(used_undo=True).exists())
        yield from self.visit(
            page, "/players/me", f"/solo/games/{Game.objects.last().pk}", "/offline"
        )

    def opened_replay(self, page):
        text = file_of(Casual().play(30)).decode("latin_1")
        page.goto(f"{self.site.url}/replays/open")
        page.locator("#text").fill(text[:-1])
        page.locator("#open-text").tap()
        expect(page.locator("#problem")).to_contain_text("30")
        expect(page.locator("#text")).to_have_value(text[:-1])
        yield "a replay that is cut short", page
        page.locator("#text").fill(text)
        page.locator("#open-text").tap()
        expect(page.locator("#caption")).to_contain_text("30")
        yield "an opened replay", page

    def analysis_board(self, page):
        yield from self.visit(page, "/analysis?board=123")
        page.locator("#code").fill("110000000000789a")
        expect(page.locator(".move-card.best")).to_be_visible(timeout=60_000)
        yield "a position", page
        page.locator(".move-card[data-direction=up]").tap()
        yield "a move that is tried", page

    def stopped_by_the_guide(self, page):
        duel = self.start(page, goal=8192, guide=True, seed=34)
        page.locator("#hint").tap()
        move(page, duel, guide.advice(stored_board(duel).cells, 8192)["hint"])
        press(page, "up")
        expect(page.locator("#stopped")).to_be_visible()
        yield "the guide", page

    def careless_duel(self, page, **terms):
        """With mistakes for the coach, who then fills the deck."""
        duel = self.start(page, **terms)
        yield "a duel", page
        yield from give_up(page, duel, moves=14)
        wait_for(lambda: Duel.objects.filter(pk=duel.pk, study__opinion__isnull=False).exists())
        page.wait_for_timeout(1500)
        yield "a result", page
        if duel.kind.seats > 1:
            yield from self.replay(page, duel)

    def replay(self, page, duel):
        page.goto(f"{self.site.url}/duels/{duel.id}/replay", wait_until="networkidle")
        icon = "(button) => getComputedStyle(button, '::before').clipPath"
        paused = page.locator("#play").evaluate(icon)
        page.locator("#play").tap()
        assert page.locator("#play").evaluate(icon) != paused
        page.locator("#play").tap()
        page.keyboard.press("End")
        for panel in ("charts", "coach", "stats", "lab", "record"):
            page.evaluate("(panel) => { location.hash = panel; }", panel)
            page.wait_for_timeout(700)
            if panel == "record":
                page.locator("#verify button").click()
                expect(page.locator("#report li").first).to_be_visible()
            yield f"the replay's {panel}", page

    def start(self, page, **terms):
        page.goto(f"{self.site.url}/play")
        token = {each["name"]: each["value"] for each in page.context.cookies()}["csrftoken"]
        address = f"{self.site.url}/api/v1/duels"
        begun = page.request.post(address, data=terms, headers={"X-CSRFToken": token}).json()
        page.goto(f"{self.site.url}/duels/{begun['id']}", wait_until="networkidle")
        return Duel.objects.get(pk=begun["id"])

    def challenge(self, maker, friend):
        duel = self.start(maker, opponent="friend", format="summit")
        yield "a challenge", maker
        yield from self.visit(friend, f"/duels/{duel.id}?invite={duel.invite}")
        friend.locator("main .primary").first.tap()
        opened_duel(friend)
        yield "a friend's duel", friend
        yield from self.visit(maker, "/")
        friend.locator("#resign").tap()
        friend.locator("#confirm-resign").tap()
        expect(friend.locator("#resign")).to_be_hidden()
        yield "a resigned duel", friend

    def night(self, night, host, guest):
        screen = self.new_page(**self.options)
        yield from self.visit(screen, night.get_absolute_url())
        for page in (host, guest):
            yield from self.visit(page, night.get_absolute_url())
            page.locator("#join-button").tap()
        expect(host.locator("#night-count")).to_contain_text("2")
        yield "the lobby", host
        yield from self.visit(screen, f"{night.get_absolute_url()}/screen")
        host.locator("#start-night").tap()
        wait_for(NightHeat.objects.exists, what="the heat")
        guest.wait_for_timeout(1000)
        yield "the countdown", guest
        NightHeat.objects.update(starts_at=timezone.now())
        duels = [opened_duel(page) for page in (host, guest)]
        expect(host.locator("#heat-countdown")).to_be_hidden()
        yield from give_up(host, duels[0], moves=12)
        host.locator("#result-night").tap()
        expect(host.locator("#night-boards .board")).to_have_count(2)
        yield "watching the heat", host
        yield "the big screen", screen
        yield from give_up(guest, duels[1], moves=1)
        while not host.locator("#podium").is_visible():
            NightHeat.objects.update(doors_close_at=None)
            host.wait_for_timeout(200)
        yield "the podium", host
        reported = Finish.objects.get(duel=duels[1])
        yield from self.visit(host, f"/results/{reported.pk}/report")
        host.locator("main [name=reason]").fill("Çà")
        host.locator("main form .primary").tap()
        host.wait_for_url("**/nights/*")
        yield "a report's thanks", host
        moderating = f"/servers/{GUILD}/mod"
        yield from self.visit(host, "/nights", f"/servers/{GUILD}", moderating)
        yield from self.visit(host, f"{moderating}?player={reported.player_id}")


def move(page, duel, direction, *, insists=False):
    round_ = stored_board(duel).round
    press(page, direction)
    if insists:
        page.locator("#insist").tap()
    wait_for(lambda: page.evaluate("1") and stored_board(duel).round > round_, what="the move")


def give_up(page, duel, moves):
    for number in range(moves):
        if not (legal := legal_moves(stored_board(duel).cells)):
            break  # A race's board is crowded, and a live site's tiles are random.
        move(
            page,
            duel,
            legal[-1] if not duel.opponent or number < 8 else legal[number % len(legal)],
        )
    yield "in play", page
    if legal_moves(stored_board(duel).cells):
        page.locator("#resign").tap()
        page.locator("#confirm-resign").tap()
    expect(page.locator("#result")).to_be_visible()
    yield "after resigning", page
