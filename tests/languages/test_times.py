"""Times as people type them in each language."""

import re
from contextlib import suppress

import pytest
from django.conf import settings as django_settings
from django.utils.translation import gettext, override
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.base import times
from tests.arcade.test_times import BERLIN, MONTH, NOON, in_utc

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
        "es": "en dos horas|2 horas",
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
        "fr": "vendredi 20h30|demain à 20 h 30|demain soir 20h30|vendredi prochain à 20h30",
        "zh-hans": "周五20:30|星期五晚上8点半|明晚八点半|明天 20:30|礼拜五20点30分",
    },
    "Saturday 9am": {
        "es": "sábado a las 9 de la mañana|el sábado por la mañana a las nueve|pasado mañana 9am",
        "pt-br": "sábado 9h da manhã|sábado de manhã às 9|depois de amanhã às 9 da manhã",
        "fr": "samedi 9h du matin|samedi matin 9h|après-demain 9h du matin",
        "zh-hans": "周六上午9点|后天早上九点",
    },
    "Sunday noon": {
        "es": "el domingo al mediodía|domingo 12 de la mañana",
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
    "1am": {"es": "a la una de la noche", "pt-br": "1h da noite", "zh-hans": "晚上1点|凌晨一点"},
    "11pm": {
        "es": "11 de la noche",
        "pt-br": "11h da noite",
        "fr": "11h du soir",
        "zh-hans": "晚上11点",
    },
    "20:00 London": {"es": "20:00 Londres", "pt-br": "20h Londres", "fr": "20h Londres"},
    "23:00 Sao Paulo": {"pt-br": "23h São Paulo|23h Brasília"},
    "23:00 Shanghai": {"zh-hans": "23:00 北京时间"},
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


def test_a_bare_hour_and_a_half_is_asked_about():
    with override("fr"):
        assert in_utc("1h30") == ["12-31 12:30", "12-31 13:30", "01-01 00:30"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_its_own_examples_and_suggestions_read_back(language):
    with override(language):
        examples = re.findall("`(.+?)`", str(times.EXAMPLES)) + gettext("now, 30m, 8pm").split(", ")
        assert len(examples) == 8
        for example in [*examples, "friday 8am"]:
            for reading in times.read(example, NOON, BERLIN, MONTH):
                assert times.read(str(reading), NOON, "", MONTH) == [reading]


WORDS = sorted({word for _, typed, _ in CASES for word in [*typed.split(), *typed]})


@settings(max_examples=150)
@given(st.sampled_from(LANGUAGES), st.lists(st.sampled_from(WORDS), max_size=5), st.booleans())
def test_any_jumble_is_a_time_to_come_or_a_refusal(language, words, is_spaced):
    with override(language), suppress(times.UnreadableTime):
        readings = times.read((" " * is_spaced).join(words), NOON, BERLIN, MONTH)
        assert all(NOON <= each.at <= NOON + MONTH for each in readings)
