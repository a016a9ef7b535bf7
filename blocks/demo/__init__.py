"""Scripted builders for `tile-arcade demo`. They play through the public API, as any agent does."""

# The names are the label: they say "scripted" wherever they are shown. None is on the board.
NAMES = MASON, KEEPER, MILLER, JOINER = (
    "scripted-mason",
    "scripted-keeper",
    "scripted-miller",
    "scripted-joiner",
)
