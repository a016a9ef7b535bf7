"""Who gets which language, and that nobody gets another reader's."""

import gzip
import json
import re
from io import BytesIO
from itertools import permutations
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.template.defaultfilters import floatformat
from django.test import Client
from django.urls import reverse
from django.utils.translation import gettext, override
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from arcade.base.english import english_plural
from arcade.base.languages import translated
from duels.game.rules.board import Direction, legal_moves
from duels.game.study import reasons
from duels.names import with_reasons_in_words
from duels.review import coaching, lettering
from tests.conftest import PHONE, accessibility_problems
from tests.duels.players import Browser, agent, body_of, on_known_tiles, person
from tests.duels.remote import Remote, hear, send
from tests.languages.catalogues import TRANSLATED
from tests.leaderboards.evening import Evening


def said(language, sentence):
    with override(language):
        assert gettext(sentence) != sentence
        return gettext(sentence)


def asking(language):
    return {"headers": {"X-Language": language}}


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("pt-BR,pt;q=0.9", "pt-br"),
        ("pt-PT", "pt-br"),
        ("es-AR", "es"),
        ("es-MX,es;q=0.9", "es-mx"),
        ("es-419", "es-mx"),
        ("de,FR-ca;q=0.8", "fr"),
        ("zh-CN,zh;q=0.9", "zh-hans"),
        ("en-GB,fr;q=0.5", "en"),
        ("de", "en"),
        ("../;;q=x", "en"),
    ],
)
def test_the_browser_chooses_and_a_page_loads_only_that_catalogue(db, accepted, language):
    page = Client().get("/learn", headers={"Accept-Language": accepted}).text
    assert f'<html lang="{language}">' in page
    assert re.findall(r"catalogue.js\?language=([\w-]+)", page) == [language] * (language != "en")


@pytest.mark.parametrize(("language", "written"), [("es", "1.234,5"), ("es-mx", "1,234.5")])
def test_mexico_has_spanish_words_and_its_own_numbers(db, client, language, written):
    with override(language):
        assert (floatformat(1234.5, "1g").replace("\xa0", "."), gettext("Score")) == (
            written,
            said("es", "Score"),
        )
    script = client.get("/catalogue.js", {"language": language}).text
    assert f'"DECIMAL_SEPARATOR": "{written[-2]}"' in script
    assert json.dumps("Copiado") in script


@pytest.mark.parametrize("language", TRANSLATED)
def test_each_language_is_offered_by_its_own_name(db, client, language):
    page = client.get("/learn", **asking(language)).text
    offered = re.findall(r'<option value="([\w-]+)" lang=[^>]*>([^<]*)', page)
    assert offered == settings.LANGUAGES


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_first_2048_is_drawn_in_the_readers_own_words(db, client, language):
    path = reverse("summit-picture", args=[2048, 70])
    assert client.get(path, {"language": language}).content != client.get(path).content
    with override(language):
        assert not lettering.UNPRINTABLE.search(gettext("I made %(goal)s!"))


def test_only_todays_catalogue_is_kept_for_ever(db, client):
    page = client.get("/learn", **asking("fr")).text
    address = re.search(r'"(/catalogue.js.+?)"', page)[1].replace("&amp;", "&")
    script = client.get(address, headers={"Accept-Language": "es", "Accept-Encoding": "gzip"})
    assert "immutable" in script["Cache-Control"]
    assert json.dumps("Copié") in gzip.decompress(script.content).decode()
    assert client.get(address + "0")["Cache-Control"] == "no-store"


def test_settings_overrides_the_browser_and_an_old_tab_keeps_its_own(site, new_page):
    page = new_page(**PHONE, locale="pt-BR")
    old_tab = page.context.new_page()
    for each in (old_tab, page):
        each.goto(f"{site.url}/privacy")
    page.locator(".menu-button").tap()
    page.locator("#more summary").tap()
    page.locator("#open-settings").tap()
    assert accessibility_problems(page) == []
    page.context.set_offline(True)
    page.locator("[name=language]").select_option("fr")
    expect(page.locator("#language-trouble")).not_to_be_empty()
    expect(page.locator("[name=language]")).to_have_value("pt-br")
    page.context.set_offline(False)
    page.locator("[name=language]").select_option("fr")
    expect(page.locator("h1")).to_have_text(said("fr", "Privacy"))

    common = old_tab.locator("script[src$='common.js']").get_attribute("src")
    refused = old_tab.evaluate(
        "async (src) => (await import(src)).get('/api/v1/activity/night').catch((e) => e.message)",
        common,
    )
    stale = "You are no longer signed in here. Close the Activity, and launch it again."
    assert refused == said("pt-br", stale)


def test_another_site_cannot_change_it(db):
    client, asked = Client(enforce_csrf_checks=True), {"language": "fr"}
    reply = client.post("/accounts/language", asked, headers={"Origin": "https://example.com"})
    assert (reply.status_code, settings.LANGUAGE_COOKIE_NAME in client.cookies) == (403, False)


def test_programs_get_english_whatever_their_library_accepts(db):
    bot = agent()
    bot.start(format="summit", guide=True)
    nowhere = "/api/v1/duels/00000000-0000-4000-8000-000000000000"
    for path in (bot.path, nowhere, "/llms.txt", "/duels/rules.md", "/games/2048/rules.json"):
        english = bot.client.get(path)
        assert bot.client.get(path, headers={"Accept-Language": "es"}).content == english.content


def test_a_refusal_keeps_its_code(db, client):
    refused = client.get("/api/v1/duels/00000000-0000-4000-8000-000000000000", **asking("es"))
    message = said("es", "There is nothing here, or it is private.")
    assert refused.json() == {"error": "not_found", "message": message}


@pytest.fixture
def reviewed(db):
    player = Browser(person())
    with on_known_tiles():
        player.start(format="summit")
    player.post("share", visibility="listed")
    player.finish()
    coaching.coach_waiting()
    return player


def test_a_stored_review_and_a_result_show_in_each_readers_language(reviewed):
    def read(language):
        coach = reviewed.client.get(f"{reviewed.path}/coach", **asking(language)).json()
        duel = reviewed.client.get(reviewed.path, **asking(language)).json()
        report = reviewed.client.get(f"{reviewed.path}/verification", **asking(language)).json()
        deck = reviewed.client.get("/deck", **asking(language)).context["page"]["cards"]
        assert coach["seats"][0]["mistakes"]
        return [
            *(mistake["reason"] for mistake in coach["seats"][0]["mistakes"]),
            *(deck[0]["mistake"]["reason"], duel["verdict"]["text"]),
            *report["checked"] + report["not_checked"],
        ]

    english = read("en")
    for sentences in zip(english, *map(read, TRANSLATED), strict=True):
        assert len(set(sentences)) == len(sentences), sentences
    assert read("en") == english


def test_downloads_are_the_same_in_any_language(reviewed):
    def files(path, language):
        body = body_of(reviewed.client.get(path, **asking(language)))
        if not body.startswith(b"PK"):
            return body
        with ZipFile(BytesIO(body)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    for path in (f"{reviewed.path}/bundle", f"{reviewed.path}/export", "/players/me/data"):
        assert files(path, "fr") == files(path, "en")
    reviews = json.loads(files(f"{reviewed.path}/export", "fr")["summary.json"])["coach"]
    cards = json.loads(files("/players/me/data", "fr")["deck.json"])
    shown = reviewed.client.get(f"{reviewed.path}/coach").json()["seats"][0]["mistakes"][0]
    assert reviews[0]["mistakes"][0]["reason"] == cards[0]["mistake"]["reason"] == shown["reason"]


def test_shared_lists_are_kept_by_language(reviewed):
    for path in ("/", "/watch"):
        pages = {language: Client().get(path, **asking(language)).text for language in ("es", "en")}
        assert said("es", "Engine") in pages["es"]
        assert said("es", "Engine") not in pages["en"]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (b"[1]", "The file is JSON, but not a Tile Arcade bundle."),
        (b'{"formatVersion": 1}', "The bundle lacks its %(verbatim)s."),
    ],
)
def test_a_bad_bundle_is_refused_in_the_readers_language(db, file, words):
    refused = Browser().client.post("/api/v1/imports", {"file": BytesIO(file)}, **asking("fr"))
    assert refused.json()["message"] == said("fr", words) % {"verbatim": "manifest"}


TILES = st.sampled_from([0, 0, 2, 4, 8, 16, 64, 128, 1024, 2048])


@given(st.tuples(*[TILES] * 16), st.tuples(*[st.floats(0, 1)] * 4))
def test_every_reason_is_translated_with_its_figures(cells, figures):
    chances = dict(zip(Direction, figures, strict=True))
    for played, better in permutations(legal_moves(cells), 2):
        reason = reasons.explain(cells, played, better, chances, 4096)
        for language in TRANSLATED:
            with override(language):
                said = with_reasons_in_words({"reason": reason.as_json()})["reason"]
            assert said != reason.text
            assert sorted(re.findall(r"\d+", said)) == sorted(re.findall(r"\d+", reason.text))


def test_numbers_follow_the_reader_and_tiles_do_not():
    with override("pt-br"):
        assert translated(english_plural("%(count)s second", "%(count)s seconds", 12345)) == (
            "12.345 segundos"
        )
        reason = reasons.Reason("leaves_corner", [], tile=2048).about(Direction.UP, Direction.LEFT)
        assert "2048" in with_reasons_in_words({"reason": reason.as_json()})["reason"]


def test_each_socket_of_one_duel_hears_its_own_language(site):
    maker, friend = Remote(site), Remote(site)
    friend.join(maker.start("friend"))
    maker.post("share", visibility="link")
    path = f"/ws/duels/{maker.duel['id']}?language="
    with (
        maker.open(path + "es") as spanish,
        friend.open(path + "fr") as french,
        Remote(site).open(path + "zh-hans") as chinese,
        Remote(site).open(path + "") as english,
    ):
        assert hear(spanish)["verdict"]["text"] == said("es", "Your move.")
        send(french, type="move", round=0, directions=["up", "left", "down"])
        moved = hear(french, lambda heard: heard["you"]["round"])
        assert moved["verdict"]["text"] == said("fr", "Your move.")
        friend.post("resign")
        verdicts = [
            hear(socket, lambda heard: heard["verdict"]["kind"] in ("won", "lost"))["verdict"][
                "text"
            ]
            for socket in (spanish, french, chinese, english)
        ]
    names = {"winner": maker.duel["you"]["name"], "loser": friend.duel["you"]["name"]}
    assert verdicts == [
        said("es", "You won: %(loser)s resigned.") % names,
        said("fr", "%(winner)s won: you resigned.") % names,
        said("zh-hans", "%(winner)s won: %(loser)s resigned.") % names,
        "{winner} won: {loser} resigned.".format(**names),
    ]


def test_a_nights_scene_is_shared_and_its_name_is_not(site):
    night = Evening(None, "Ada")
    path = f"/ws/nights/{night.id}?language="
    with Remote(site).open(path + "fr") as french, Remote(site).open(path + "en") as english:
        titles = [hear(socket)["title"] for socket in (french, english)]
    page = Remote(site).http.get(f"/nights/{night.id}", headers={"Accept-Language": "es"}).text
    assert titles == [said("fr", "Game night"), "Game night"]
    assert json.dumps(said("es", "Game night")) in page
