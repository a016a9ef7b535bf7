"""A duel's journal and bundle as a viewer may have them, read a page at a time."""

import json
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from arcade.base.types import Json
from duels.game.record.bundle import FORMAT_VERSION
from duels.models import Event
from duels.viewing.secrecy import Sight

EVENTS_A_PAGE = 500


def bundle_of(sight: Sight) -> Json:
    """The bundle for the verifier, with its events read as they are needed."""
    events = sight.events()
    parsed = (json.loads(line) for page in _pages(events) for line in page)
    return _cover(sight, events) | {"events": parsed}


def bundle_text(sight: Sight) -> Iterator[str]:
    events = sight.events()  # Outside the generator, so that a refusal comes before any text.
    opening = json.dumps(_cover(sight, events)).removesuffix("}") + ', "events": [\n'

    def chunks() -> Iterator[str]:
        separator = opening
        for page in _pages(events):
            yield separator + ",\n".join(page)
            separator = ",\n"
        yield "\n]}\n"

    return chunks()


def bundle_response(sight: Sight) -> StreamingHttpResponse:
    return attachment(bundle_text(sight), f"duel-{sight.duel.id}.json", "application/json")


def journal_response(sight: Sight) -> StreamingHttpResponse:
    chunks = ("\n".join(page) + "\n" for page in _pages(sight.events()))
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


def _cover(sight: Sight, events: QuerySet[Event]) -> Json:
    seed = sight.seed
    return {
        "formatVersion": FORMAT_VERSION,
        "manifest": sight.duel.manifest,
        "commitment": sight.duel.commitment,
        "seed": seed.hex() if seed else None,
        "head": json.loads(events.latest("seq").line)["hash"],
    }


def _pages(events: QuerySet[Event]) -> Iterator[list[str]]:
    last_seq = 0
    while page := list(events.filter(seq__gt=last_seq).values_list("seq", "line")[:EVENTS_A_PAGE]):
        yield [line for _, line in page]
        last_seq = page[-1][0]
