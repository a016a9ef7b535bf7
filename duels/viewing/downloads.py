"""A duel's journal and bundle as a viewer may have them, read a page at a time."""

import json
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse

from arcade.base.types import Json
from duels.game.record.bundle import FORMAT_VERSION
from duels.game.record.stored import Stored
from duels.storage import journal
from duels.viewing.secrecy import Sight


def stored_of(sight: Sight) -> Stored:
    last_seq = sight.last_seq()
    return journal.stored(sight.duel, last_seq, _cover(sight, last_seq))


def bundle_text(sight: Sight) -> Iterator[str]:
    last_seq = sight.last_seq()  # Outside the generator, so that a refusal comes before any text.
    cover = {"formatVersion": FORMAT_VERSION, "manifest": sight.duel.manifest}
    opening = json.dumps(cover | _cover(sight, last_seq)).removesuffix("}") + ', "events": [\n'

    def chunks() -> Iterator[str]:
        separator = opening
        for page in journal.pages(sight.duel, last_seq):
            yield separator + ",\n".join(page)
            separator = ",\n"
        yield "\n]}\n"

    return chunks()


def bundle_response(sight: Sight) -> StreamingHttpResponse:
    return attachment(bundle_text(sight), f"duel-{sight.duel.id}.json", "application/json")


def journal_response(sight: Sight) -> StreamingHttpResponse:
    chunks = ("\n".join(page) + "\n" for page in journal.pages(sight.duel, sight.last_seq()))
    return attachment(chunks, f"duel-{sight.duel.id}.jsonl", "application/x-ndjson")


def attachment(
    chunks: Iterator[str | bytes], name: str, content_type: str
) -> StreamingHttpResponse:
    next_chunk = sync_to_async(lambda: next(chunks, None))

    async def stream() -> AsyncIterator[str | bytes]:
        # Under ASGI, Django would read a plain iterator whole before sending any of it.
        while (chunk := await next_chunk()) is not None:
            yield chunk

    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(stream(), content_type=content_type, headers=headers)


def _cover(sight: Sight, last_seq: int) -> Json:
    seed = sight.seed
    return {
        "commitment": sight.duel.commitment,
        "seed": seed.hex() if seed else None,
        "head": journal.head_at(sight.duel, last_seq),
    }
