"""The words in which people give a time, and what each means. Babel names the days and months."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache

from babel import Locale
from django.utils.translation import to_locale

UNKNOWN = "?"
LONGEST_PHRASE = 10  # In pieces, of which each Chinese character is one.
NUMBER = r"[0-9]+(?:[:./-][0-9]+)*"
PIECE = re.compile(rf"(?:utc|gmt)[+-][0-9:]+|{NUMBER}|[a-z']+|[^\s,.()!?_、。]")

# Each entry is a meaning, and the ways to say it. `the` is any small word that may lead to a day,
# and `clock` the "time" of "Berlin time". An `h` is either an `oclock` or a wait's `hours`.
WORDS = {
    "en": """
        now: now, right now, asap | in: in | later: later, from now | and: and | at: at, @
        the: the, on, of | this: this | next: next | th: st, nd, rd, th | clock: time
        ahead0: today | ahead0 night: tonight, tonite | ahead1: tomorrow, tmrw, tmr
        ahead2: day after tomorrow | weekday1: tues | weekday3: thur, thurs | month9: sept
        am: am, a.m. | pm: pm, p.m. | noon: noon, midday | midnight: midnight
        morning: morning, in the morning | afternoon: afternoon, in the afternoon
        night: night, evening, in the evening | oclock: o'clock, oclock | h: h, hr, hrs
        minutes: m, min, mins, minute, minutes | hours: hour, hours | days: d, day, days
        weeks: week, weeks | 1 weeks: a week | 1 hours: an hour | 30 minutes: half an hour, 1/2 hour
        half: half, a half | quarter: quarter, a quarter | past: past
        quarter before: quarter to, a quarter to
    """,
    "es": """
        now: ahora, ahora mismo, ya | in: en, dentro de | and: y | at: a, a la, a las
        the: el, la, al, de, del, día | this: este, esta | next: próximo, que viene
        ahead0: hoy | ahead1: mañana | ahead2: pasado mañana | ahead0 morning: esta mañana
        morning: la mañana, por la mañana, en la mañana, madrugada | noon: mediodía
        afternoon: tarde, por la tarde, en la tarde | night: noche, por la noche, en la noche
        midnight: medianoche | h: hs, hora, horas | minutes: minuto, minutos | days: días
        weeks: semana, semanas | half: media | quarter: cuarto | 30 minutes: media hora
        less: menos
    """,
    "fr": """
        now: maintenant, tout de suite | in: dans | and: et | at: à | the: le, de, du | th: er
        this: ce, cette | next: prochain | ahead0: aujourd'hui | ahead1: demain
        ahead2: après-demain | morning: matin | afternoon: après-midi, l'après-midi
        night: soir, nuit | noon: midi | midnight: minuit | h: heure, heures | days: jour, jours
        weeks: semaine, semaines | half: demie | quarter: quart | 30 minutes: une demi-heure
        ahead0 afternoon: cet après-midi | 15 minutes: un quart d'heure | less: moins, moins le
    """,
    "pt-br": """
        now: agora, agora mesmo, já | in: em, daqui, daqui a | and: e | at: à, às, ao
        the: no, na, de, da, do, dia | this: este, esta, neste, nesta | clock: horário
        next: próximo, próxima, que vem | ahead0: hoje | ahead1: amanhã | ahead2: depois de amanhã
        morning: manhã, madrugada | afternoon: tarde | night: noite | noon: meio-dia
        midnight: meia-noite | h: hs, hora, horas | minutes: minuto, minutos | days: dias
        weeks: semana, semanas | half: meia | 30 minutes: meia hora
        weekday0: 2ª feira | weekday1: 3ª feira | weekday2: 4ª feira | weekday3: 5ª feira
        weekday4: 6ª feira
    """,
    "zh-hans": """
        now: 现在, 马上, 立即 | later: 后, 以后, 之后 | this: 这, 这个, 本 | next: 下, 下个
        ahead0: 今天 | ahead1: 明天 | ahead2: 后天 | ahead0 night: 今晚 | ahead1 night: 明晚
        morning: 早上, 上午, 凌晨 | noon: 中午 | afternoon: 下午, 傍晚 | night: 晚, 晚上
        midnight: 午夜, 半夜 | oclock: 点, 点钟, 点整, 时 | half: 半 | minutes: 分, 分钟
        hours: 小时, 个小时 | 30 minutes: 半小时, 半个小时 | days: 天 | weeks: 周 | th: 号, 日
        year: 年 | clock: 时间 | weekday6: 周天, 星期天 | 0: 零 | 2: 两
        ahead3: 大后天 | 90 minutes: 一个半小时, 1个半小时 | quarter: 一刻 | weekday0: 周1
        weekday1: 周2 | weekday2: 周3 | weekday3: 周4 | weekday4: 周5 | weekday5: 周6
    """,
}
CHINESE_UNITS = ["", *"一二三四五六七八九"]
CHINESE_TENS = ["", "十", "二十", "三十", "四十", "五十"]
FROM_ONE = {
    "en": "one two three four five six seven eight nine ten eleven twelve",
    "es": "una dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "fr": "une deux trois quatre cinq six sept huit neuf dix onze douze",
    "pt-br": "uma duas três quatro cinco seis sete oito nove dez onze doze",
    "zh-hans": " ".join(tens + units for tens in CHINESE_TENS for units in CHINESE_UNITS),
}
WRITES_THE_CLOCK_WITH_H = ("es", "fr", "pt-br")
COUNTS_BOTH_ENDS = ("es", "fr", "pt-br")  # So that 8 days may be a week, and 15 a fortnight.
TRADITIONAL = str.maketrans("點後週禮這個時鐘號現馬兩間", "点后周礼这个时钟号现马两间")


def folded(text: str) -> str:
    """Its pieces, spaced: in lower case, with no accents or punctuation, and with plain digits."""
    parts = unicodedata.normalize("NFKD", text).lower().translate(str.maketrans("’−–", "'--"))
    parts = parts.translate(TRADITIONAL)
    plain = "".join(each for each in parts if not unicodedata.combining(each))
    plain = re.sub(r"(utc|gmt) ?([+-]) ?", r"\1\2", plain)
    # These only part words, unlike the hyphen of `8 - 10pm`. The T is that of 2027-01-08T20:00.
    plain = re.sub(r"(?<=[a-z])-(?=[a-z])|(?<![\dh]) - |(?<=\d)t(?=\d)", " ", plain)
    return " ".join(PIECE.findall(plain))


def meanings(typed: str, language: str, is_zone: Callable[[str], object]) -> Iterator[str]:
    """Of each word or phrase in turn. No word is passed over: one that has none is `UNKNOWN`."""
    # People mix English with their own language.
    known, pieces = _vocabulary("en") | _vocabulary(language), folded(typed).split()
    while pieces:
        for length in range(min(len(pieces), LONGEST_PHRASE), 0, -1):
            phrase = " ".join(pieces[:length])
            if phrase in known:
                yield known[phrase]
                break
            if is_zone(phrase):
                yield "zone=" + phrase.replace(" ", "_")
                break
        else:
            yield phrase if re.fullmatch(NUMBER, phrase) else UNKNOWN
        del pieces[:length]


@cache
def _vocabulary(language: str) -> dict[str, str]:
    locale, known = Locale.parse(to_locale(language)), {}
    for kind, names in (("month", locale.months), ("weekday", locale.days)):
        for width in ("wide", "abbreviated"):
            for number, name in names["format"][width].items():
                for way in (name, name.removesuffix("-feira"), name.replace("星期", "礼拜")):
                    known[way] = f"{kind}{number}"
    known |= {word: str(n) for n, word in enumerate(FROM_ONE.get(language, "").split(), start=1)}
    for meaning, ways in re.findall(r"(\w[\w ]*): ([^|\n]+)", WORDS.get(language, "")):
        known |= dict.fromkeys(ways.split(","), meaning)
    return {folded(way): meaning for way, meaning in known.items()}
