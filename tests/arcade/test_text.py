import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcade.base.text import look_alike, one_line
from arcade.discord.people import DiscordUser, player_for

BLANKS = "\u3164\u115f\u1160\uffa0\u2800\u200b\u200d\u00ad\u034f\u17b4\u180e\ufe0f\U000e0041 \u00a0"


@given(st.text(BLANKS + "\u0301\ue000"))
def test_text_that_shows_nothing_is_empty(blank):
    assert one_line(blank) == ""


@pytest.mark.parametrize("text", ["Zoë", "李明", "👩\u200d🚀", "می\u200cخواهم", "नमस्ते", "?"])
def test_real_writing_is_left_as_it_is(text):
    assert one_line(text) == text


@given(st.text(st.characters(categories=["L"]), min_size=1), st.text(BLANKS), st.integers(0, 9))
def test_nothing_invisible_makes_a_name_another(name, blank, at):
    assert look_alike(name, name[:at] + blank + name[at:])


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("Ada", "\u0410d\u0430"),  # Cyrillic.
        ("Ada", "\u0391DA"),  # Greek.
        ("Ada", "\U0001d400\uff44a"),
        ("Bill", "BiII"),
        ("Bill", "BILL"),
        ("Ian", "ian"),
        ("Bo", "B0"),
        ("Zoë", "Zoe\u0308"),
    ],
)
def test_look_alike_letters_make_the_same_name(name, copy):
    assert look_alike(name, copy)


@pytest.mark.parametrize(
    "names",
    [
        ("Ada", "Ida"),
        ("Jose", "José"),
        ("Таня", "Ваня"),
        ("李明", "李朋"),
        ("😀", "😎"),
        ("Al 1", "Al 2"),
    ],
)
def test_names_that_differ_are_told_apart(names):
    assert not look_alike(*names)


def test_a_blank_name_from_discord_gives_way_to_the_username(db):
    assert player_for(DiscordUser(id="1", username="ada", global_name="\u3164")).name == "ada"
