import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socket import create_connection

from websockets.asyncio.client import connect

from arcade.operations import load
from tests.site import ROOT, Site, free_port, wait_for


@contextmanager
def floor_beside(site: Site) -> Iterator[str]:
    """Run the floor on the site's database, and give its address."""
    port = free_port()
    options = f"--port {port} --verbosity 0"
    process = subprocess.Popen(
        [sys.executable, "-m", "daphne", *options.split(), "benchmarks.floor.asgi:application"],
        env=site.env | {"DJANGO_SETTINGS_MODULE": "benchmarks.floor.settings"},
        cwd=ROOT,
    )

    def is_listening() -> bool:
        with suppress(OSError), create_connection(("127.0.0.1", port)):
            return True
        return False

    try:
        wait_for(is_listening, what="the floor to start")
        yield f"ws://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


class FloorPlayer(load.Pacer):
    def __init__(self, url: str, tally: load.Tally) -> None:
        super().__init__(tally)
        self.url = url

    async def play(self) -> None:
        async with connect(self.url, compression=None) as socket:
            round_ = 0
            while await self.await_turn():
                sent_at, round_ = time.monotonic(), round_ + 1
                await socket.send(
                    json.dumps({"type": "move", "round": round_, "direction": "left"})
                )
                await socket.recv()
                self.tally.note(sent_at)


async def run(url: str, count: int, seconds: float) -> load.Tally:
    tally = load.Tally()
    await load.play_for([FloorPlayer(url, tally) for _ in range(count)], tally, seconds)
    return tally
