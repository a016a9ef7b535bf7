import io
import zipfile

from tests.duels.players import body_of


def unpacked_body(response):
    """All that a reply tells its reader, so of a zip, its files."""
    body = body_of(response) if response.streaming else response.content
    if not body.startswith(b"PK"):
        return body
    archive = zipfile.ZipFile(io.BytesIO(body))
    return b"".join(archive.read(name) for name in archive.namelist())
