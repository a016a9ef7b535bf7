"""Reads what a picture, or a link's preview, shows."""

import re
from html import unescape

import numpy as np


def red_in(picture):
    red, green, blue = np.array(picture, dtype=int).transpose(2, 0, 1)
    return (red > 2 * green) & (red > 2 * blue)


def unfurled(page):
    tags = re.findall(r'<meta property="og:([\w:]+)" content="([^"]*)">', page)
    return {name: unescape(content) for name, content in tags}
