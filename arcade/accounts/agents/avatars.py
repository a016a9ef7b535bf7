"""An uploaded picture is never served: we decode it under limits, and encode our own."""

import struct
from io import BytesIO

from PIL import Image, ImageOps

from arcade.base.errors import Refusal

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
MOST_BYTES = 3 * 1024 * 1024
MOST_PIXELS = 4096 * 4096
SIDE = 128


class BadAvatar(Refusal):
    status = 422
    code = "bad_avatar"
    message = "The avatar is not a whole PNG, JPEG, GIF or WebP picture. You may leave it out."


def redraw(upload: bytes) -> bytes:
    """A square PNG, upright, with none of the original's metadata."""
    too_many_pixels = BadAvatar(f"An avatar may have at most {MOST_PIXELS:,} pixels (4096 × 4096).")
    if len(upload) > MOST_BYTES:
        raise BadAvatar(f"An avatar may have at most {MOST_BYTES:,} bytes.")
    try:
        picture = Image.open(BytesIO(upload), formats=FORMATS)  # Reads the header alone.
        if picture.width * picture.height > MOST_PIXELS:
            raise too_many_pixels
        upright = ImageOps.exif_transpose(picture)
        if upright.mode == "I;16":  # Converting would clip 16-bit grey to white.
            upright = upright.point(lambda level: level / 257)
        square = ImageOps.fit(upright.convert("RGBA"), (SIDE, SIDE))
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, SyntaxError, TypeError, ValueError, struct.error):  # Pillow raises them all.
        raise BadAvatar from None
    square.info.clear()
    png = BytesIO()
    square.save(png, "PNG")
    return png.getvalue()
