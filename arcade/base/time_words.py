"""Puts a time that was typed in the reader's language into the English that `times` reads.

dateparser knows these languages, but not how people give an hour in them, and in Spanish it takes
`30m` for months. Days' and months' names come from Django, so any language has those.
"""

import re
import unicodedata
from functools import cache

from django.utils.dates import MONTHS, WEEKDAYS
from django.utils.translation import override

HOUR = r"(\d\d?(?::\d\d| ?h(?: ?\d\d)?)?)"
SMALL_HOUR = r"(?<![\d:])([1-4](?::\d\d|h\d*)?)"  # "At night", these come after midnight.
ON_THE_CLOCK = r"(\d\d?) ?(?:h|hs|horas?|heures?) ?(\d\d)?\b(?! ?m(?:in\w*)?\b)"


def _numbers(words: str) -> list[tuple[str, str]]:
    return [(word, str(number)) for number, word in enumerate(words.split(), start=1)]


# Each pattern is of whole words, without accents, and they apply in order.
IDIOMS: dict[str, list[tuple[str, str]]] = {
    "es": [
        ("ahora(?: mismo)?|ya", "now"),
        ("en|dentro de", "in"),
        ("media hora", "30m"),
        *_numbers("una dos tres cuatro cinco seis siete ocho nueve diez once doce"),
        (r"(\d\d?) y media", r"\1:30"),
        (r"(\d\d?) y cuarto", r"\1:15"),
        ("12 de la noche|(?:la )?medianoche", "midnight"),
        ("12 de la manana", "noon"),
        (f"por la (manana|tarde|noche) (?:a las? )?{HOUR}", r"\2 de la \1"),
        (f"{SMALL_HOUR} de la noche", r"\1 am"),
        (f"{HOUR} de la (?:tarde|noche)", r"\1 pm"),
        (f"{HOUR} de la (?:manana|madrugada)", r"\1 am"),
        ("pasado manana", "day after tomorrow"),
        ("manana", "tomorrow"),
        ("esta (?:noche|tarde)", "tonight"),
        ("hoy", "today"),
        ("mediodia", "noon"),
        ("a las?", "at"),
        ("el|al|a|de|y|este|proximo", ""),
        ("minutos?", "minutes"),
        ("dias?", "days"),
    ],
    "pt-br": [
        ("agora(?: mesmo)?|ja", "now"),
        ("em|daqui a|daqui", "in"),
        ("meia hora", "30m"),
        *_numbers("uma? duas|dois tres quatro cinco seis sete oito nove dez onze doze"),
        ("meia[- ]noite|12h? da noite", "midnight"),
        ("meio[- ]dia", "noon"),
        (r"(\d\d?)h? e meia", r"\1:30"),
        (f"(?:de|a) (manha|tarde|noite) (?:as )?{HOUR}", r"\2 da \1"),
        (f"{SMALL_HOUR} da noite", r"\1 am"),
        ("da (?:tarde|noite)", "pm"),
        ("da (?:manha|madrugada)", "am"),
        ("depois de amanha", "day after tomorrow"),
        ("amanha", "tomorrow"),
        ("hoje a noite|esta noite", "tonight"),
        ("hoje", "today"),
        ("as", "at"),
        ("n[ao]|ao?|de|e|nest[ae]|proxim[ao]|feira", ""),
        ("minutos?", "minutes"),
        ("dias", "days"),
        ("dia", ""),
    ],
    "fr": [
        ("maintenant|tout de suite", "now"),
        ("dans", "in"),
        ("une demi[- ]heure", "30m"),
        ("(?<=\\d )sept", "september"),
        *_numbers("une?|1er deux trois quatre cinq six sept huit neuf dix onze douze"),
        (f"(?<!du )(matin|soir) (?:a )?{HOUR}", r"\2 du \1"),
        ("du soir|de l'apres[- ]midi", "pm"),
        ("du matin", "am"),
        ("apres[- ]demain", "day after tomorrow"),
        ("demain", "tomorrow"),
        ("ce soir", "tonight"),
        ("aujourd'hui", "today"),
        ("midi", "noon"),
        ("minuit", "midnight"),
        ("a", "at"),
        ("le|ce|prochain|soir", ""),
        ("jours?", "days"),
    ],
    "zh-hans": [
        ("现在|马上|立即", "now"),
        ("半个?小时[以之]?后?", "30m"),
        (r"(\d{4})年", r"\1"),
        (r"(\d+)月(\d+)[日号]", r"<month \1> \2"),
        (r"(\d+)[日号]", r"\1"),
        (r"(\d+)分钟[以之]?后?", r"in \1 minutes"),
        (r"(\d+)个?小时[以之]?后?", r"in \1 hours"),
        (r"(\d+)天[以之]?后", r"in \1 days"),
        (r"(\d+)[点时]半", r"\1:30"),
        (r"(\d+)[点时](\d\d)分?", r"\1:\2"),
        (r"(\d+)[点时]钟?整?", r"\1:00"),
        ("今晚", "today 晚上"),
        ("明晚", "tomorrow 晚上"),
        ("晚上 *12:00|午夜", "midnight"),
        (f"晚上? *{SMALL_HOUR}(?!\\d)", r"\1 am"),
        (f"(?:晚上?|下午|傍晚) *{HOUR}", r"\1 pm"),
        (f"(?:早上|上午|凌晨) *{HOUR}", r"\1 am"),
        ("中午(?: *12:00)?", "noon"),
        ("今天", "today"),
        ("明天", "tomorrow"),
        ("后天", "day after tomorrow"),
    ],
}
HAS_NO_SPACES = ("zh-hans",)
CHINESE_DIGITS = dict(zip("零一二两三四五六七八九", "01223456789", strict=True))


def folded(text: str) -> str:
    """In lower case, with no accents, and with plain digits, colons and apostrophes."""
    parts = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return " ".join("".join(each for each in parts if not unicodedata.combining(each)).split())


def in_english(text: str, language: str) -> list[str]:
    """Of folded text, once for each meaning. English passes through, since people mix the two."""
    edge = "" if language in HAS_NO_SPACES else r"\b"
    if not edge:
        text = re.sub("[这本]?(?:周|礼拜|星期)(?=[一二三四五六日天])", "星期", text)
        text = text.replace("星期天", "星期日")
    for name, english in _names(language).items():
        text = re.sub(f"{edge}{re.escape(name)}{edge}", f" {english} ", text)
    text = re.sub("[零一二两三四五六七八九十]+", _chinese_number, text)
    text = re.sub(r"\b([ap])\. m\.?", r"\1m", text)
    for pattern, english in IDIOMS.get(language, []):
        text = " ".join(re.sub(f"{edge}(?:{pattern}){edge}", f" {english} ", text).split())
    with override("en"):
        text = re.sub(r"<month (1[0-2]|[1-9])>", lambda month: str(MONTHS[int(month[1])]), text)
    text = " ".join(re.sub(r" -(?= )", "", text.lower()).split())
    return _with_hours(text) if edge and language in IDIOMS else [text]


def _with_hours(text: str) -> list[str]:
    """`20h30` is an hour of the day and `dans 1h30` a wait. A bare `1h30` could be either."""
    clock = re.sub(ON_THE_CLOCK, lambda said: f"{said[1]}:{said[2] or '00'} ", text)
    wait = re.sub(ON_THE_CLOCK, lambda said: f"{said[1]}h{said[2] or 0}m ", text)
    clock, wait = (" ".join(each.split()) for each in (clock, re.sub("horas?", "hours", wait)))
    is_early = (bare := re.fullmatch(ON_THE_CLOCK, text)) and int(bare[1]) <= 12
    if text.startswith("in ") or (is_early and re.search("(horas?|heures?)$", text)):
        return [wait]
    return [wait, clock] if is_early else [clock]


@cache
def _names(language: str) -> dict[str, str]:
    """Longest first, since in Chinese one month's name holds another's."""
    names = [*WEEKDAYS.values(), *MONTHS.values()]
    with override("en"):
        english = [str(name) for name in names]
    with override(language):
        own = [folded(str(name)).removesuffix("-feira") for name in names]
    return dict(sorted(zip(own, english, strict=True), key=lambda pair: -len(pair[0])))


def _chinese_number(found: re.Match[str]) -> str:
    """Below 100."""
    tens, ten, units = found[0].translate(str.maketrans(CHINESE_DIGITS)).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens
