"""Times as people type them in each language."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.conf import settings as django_settings
from django.utils.translation import gettext, override, pgettext
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.base import time_phrases, times, zones
from tests.arcade.test_times import BERLIN, CERTAIN_FORMS, MONTH, NOON, in_utc
from tests.site import ROOT

LANGUAGES = list(dict(django_settings.LANGUAGES))
# By what they mean in English. Today is Thursday 31 December, at 13:00 in Berlin.
SAID = {
    "now": {"es": "Ahora mismo", "pt-br": "agora", "fr": "maintenant", "zh-hans": "现在"},
    "30m": {
        "es": "en 30 minutos|dentro de media hora|30 min|30m",
        "pt-br": "em 30 minutos|daqui a meia hora|30min",
        "fr": "dans 30 minutes|dans une demi-heure|30 min",
        "zh-hans": "30分钟后|半小时后|三十分钟以后",
    },
    "2h": {
        "es": "en dos horas|dentro de 2 h",
        "pt-br": "daqui a duas horas|em 2h",
        "fr": "dans deux heures|dans 2h",
        "zh-hans": "两个小时后|2小时",
    },
    "1h30m": {"es": "1h30m|en 1 hora y 30 minutos", "pt-br": "em 1h30", "fr": "dans 1h30"},
    "20:00": {
        "es": "a las 8 de la noche|hoy a las 20:00|esta noche a las 8|20 h|8pm|8 p. m.",
        "pt-br": "20h|20 horas|às 20h|8 da noite|8h da noite|hoje às 20:00|hoje à noite às 8",
        "fr": "20h|20 heures|à 20 h|ce soir à 20h|8h du soir|aujourd’hui à 20h00|ce soir 8h",
        "zh-hans": "晚上8点|今晚八点|20点|20：00|今天晚上8:00",
    },
    "Friday 20:30": {
        "es": "viernes 20:30|el Viernes a las 8 y media de la noche|mañana a las 20:30",
        "pt-br": "sexta 20h30|na sexta-feira às 20h30|amanhã 20:30|AMANHA as 20h30",
        "fr": "vendredi 20h30|demain à 20 h 30|demain soir 20h30",
        "zh-hans": "周五20:30|星期五晚上8点半|明晚八点半|明天 20:30|礼拜五20点30分",
    },
    "20:45": {"es": "a las 9 menos cuarto de la noche", "fr": "21h moins le quart"},
    "Saturday 9am": {
        "es": "sábado a las 9 de la mañana|el sábado por la mañana a las nueve|pasado mañana 9am",
        "pt-br": "sábado 9h da manhã|sábado de manhã às 9|depois de amanhã às 9 da manhã",
        "fr": "samedi 9h du matin|samedi matin 9h|après-demain 9h du matin",
        "zh-hans": "周六上午9点|后天早上九点",
    },
    "Sunday noon": {
        "es": "el domingo al mediodía|domingo a las 12 de la tarde",
        "pt-br": "domingo ao meio-dia",
        "fr": "dimanche midi",
        "zh-hans": "周日中午12点|星期天中午",
    },
    "2027-01-08 20:00": {
        "es": "8 de enero a las 20:00|2027-01-08 20:00",
        "pt-br": "dia 8 de janeiro às 20h",
        "fr": "le 8 janvier à 20h",
        "zh-hans": "1月8日20:00|一月八号晚上八点|2027年1月8日 20:00",
    },
    "friday at 8": {
        "es": "viernes a las 8",
        "pt-br": "sexta às 8",
        "fr": "vendredi 8h",
        "zh-hans": "周五8点",
    },
    "1am": {"es": "a la una de la madrugada", "pt-br": "1h da manhã", "zh-hans": "凌晨一点"},
    "2027-01-02 00:00": {
        "es": "viernes a las 12 de la noche|mañana a las doce de la noche",
        "pt-br": "sexta 12h da noite",
        "fr": "demain soir à minuit",
        "zh-hans": "明晚十二点|周五晚上１２点",
    },
    "2027-01-10 20:00": {
        "es": "el 10 a las 20:00|día 10 a las 8 de la tarde|20h del 10",
        "pt-br": "dia 10 às 20h|20h do dia 10|dia 10 20hrs",
        "fr": "le 10 à 20h|20h, 10 janvier",
        "zh-hans": "10号晚上8点|十日20点",
    },
    "Saturday 20:00": {
        "es": "en 2 días a las 20:00",
        "pt-br": "daqui a 2 dias às 20h",
        "fr": "dans 2 jours à 20h",
        "zh-hans": "两天后晚上8点",
    },
    "Friday 20:00": {
        "es": "viernes a las 8 de la noche|mañana 20hs",
        "pt-br": "sexta 20h|6ª feira às 20h|amanhã às 20hrs",
        "zh-hans": "周五晚上8点|周5晚上8点",
    },
    "11pm": {
        "es": "11 de la noche",
        "pt-br": "11h da noite",
        "fr": "11h du soir",
        "zh-hans": "晚上11点",
    },
    "20:00 London": {"es": "20:00 Londres", "pt-br": "20h Londres", "fr": "20h heure de Londres"},
    "23:00 Sao Paulo": {"pt-br": "23h São Paulo|23h horário de Brasília"},
    "23:00 Shanghai": {"zh-hans": "23:00 北京时间|北京时间晚上11点"},
}
CASES = [
    (language, typed, english)
    for english, by_language in SAID.items()
    for language, ways in by_language.items()
    for typed in ways.split("|")
]


@pytest.mark.parametrize(("language", "typed", "english"), CASES)
def test_it_means_what_its_english_does(language, typed, english):
    meant = in_utc(english)
    with override(language):
        assert in_utc(typed) == meant


@pytest.mark.parametrize(
    ("language", "typed", "suggested"),
    [
        ("fr", "1h30", "12-31 13:30, 12-31 12:30, 01-01 00:30?"),
        ("fr", "dans 2 jours 20h", "01-02 19:00, 01-03 08:00?"),
        ("fr", "vendredi prochain à 20h30", "01-08 19:30, 01-01 19:30?"),
        ("fr", "21h moins quelque chose", "12-31 20:00?"),
        ("fr", "24h", "12-31 23:00, 01-01 12:00?"),
        ("es", "domingo 12 de la mañana", "01-03 11:00, 01-02 23:00?"),
        ("es", "mañana por la mañana", "01-01 09:00?"),
        ("es", "hace 2 horas", "12-31 14:00, 12-31 13:00, 01-01 01:00?"),
        ("pt-br", "9h", "12-31 20:00, 01-01 08:00, 12-31 21:00?"),
        ("pt-br", "1h da noite", "01-01 00:00?"),
        ("pt-br", "sexta à meia-noite", "01-01 23:00, 12-31 23:00?"),
        ("zh-hans", "下周五晚上8点", "01-08 19:00, 01-01 19:00?"),
        ("zh-hans", "上周五晚上8点", "01-01 19:00?"),
        ("en", "demain à 20h30", "01-01 19:30?"),
        ("en", "明晚十二点", "01-01 23:00?"),
    ],
)
def test_what_leaves_a_doubt_is_asked_about(language, typed, suggested):
    with override(language):
        assert in_utc(typed) == suggested


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_that_is_shown_is_certain(language):
    manual = (ROOT / "docs/community.md").read_text()
    in_manual = re.findall(
        "`(.+?)`", re.search(r"\| `when` \| (.*?)\. If you leave it out", manual)[1]
    )
    with override(language):
        described = pgettext(
            "command", "Like now, 1h30m, 8pm or Friday 20:00. Default: in 5 minutes"
        )
        listed = re.match(r"(?:Like |Como |Par exemple |如：)(.*?)[.。]", described)[1]
        examples = re.split(", |、| or | ou? ", listed) + gettext("now, 30m, 8pm").split(", ")
        assert (len(in_manual), len(examples)) == (7, 7)
        assert [each for each in in_manual + examples if "?" in in_utc(each)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_zone_that_is_shown_names_one(language):
    with override(language):
        described = pgettext(
            "command", "In which times are read, like Berlin or New York (Manage Server)"
        )
    cities = re.search(
        r"(?:like|como|comme|如) (.+) (?:or|ou?|或) (.+?) ?[(（]", described
    ).groups()
    assert [len(zones.named(city, language)) for city in cities] == [1, 1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_of_a_language_hides_a_zone(language):
    names = {name for listed in zones.USUAL.values() for name in listed.split(", ")}
    hidden = {name for name in names if not time_phrases.parse(f"8pm {name}", language).zone}
    assert hidden == ({"et"} if language == "fr" else set())


FORMS = [(language, typed) for language, typed, _ in CASES]
FORMS += [("en", typed) for typed, _ in CERTAIN_FORMS]


@settings(max_examples=300)
@given(
    st.sampled_from(FORMS), st.from_regex(r"q[xz][a-z]{0,5}|[前约🎲~]", fullmatch=True), st.data()
)
def test_no_time_is_certain_with_a_word_that_is_not_known(form, unknown, data):
    language, words = form[0], form[1].split()
    words.insert(data.draw(st.integers(0, len(words))), unknown)
    with override(language):
        assert in_utc(" ".join(words)).endswith("?")


@settings(max_examples=300)
@given(
    st.sampled_from(LANGUAGES),
    st.datetimes(datetime(2027, 1, 1), datetime(2029, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(0, 30 * 24 * 60),
    st.sampled_from([*zones.USUAL, "Etc/GMT+3", "Etc/GMT-14", "America/Port-au-Prince"]),
    st.sampled_from(["", BERLIN, "Pacific/Kiritimati"]),
)
def test_a_written_moment_reads_back_as_itself(language, now, minutes, zone, home):
    now = now.replace(second=0, microsecond=0)
    at = (now + timedelta(minutes=minutes)).astimezone(ZoneInfo(zone))
    with override(language):
        assert in_utc(times.written(at), now, home) == f"{at.astimezone(UTC):%m-%d %H:%M}"


WORDS = sorted({word for _, typed in FORMS for word in [*typed.split(), *typed]})


@settings(max_examples=300)
@given(st.sampled_from(LANGUAGES), st.lists(st.sampled_from(WORDS), max_size=5), st.booleans())
def test_any_jumble_gives_a_time_to_come(language, words, is_spaced):
    with override(language):
        found = times.read((" " * is_spaced).join(words), NOON, BERLIN, MONTH).times
    assert found
    assert all(NOON <= at <= NOON + MONTH for at in found)
