"""What spectators cost. Run `python -m benchmarks.blocks_spectators`; it exits 1 on a miss."""

import asyncio
import json
import sys
import time
from statistics import median

import httpx
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from benchmarks.site import throwaway_site
from blocks.demo.client import Client
from blocks.models import Builder
from tests import chromium
from tests.site import Site

SPECTATORS = 200
ROUNDS = 10
WORLD_BYTES = """performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("/live/"))
    .reduce((sum, { transferSize }) => sum + transferSize, 0)"""
NEXT_FRAME = """async () => {
    const { stage } = await import(document.querySelector("[src$='blocks/page.js']").src);
    const withShadows = { ...stage.view.renderer.info.render };
    stage.redraw();
    await new Promise(requestAnimationFrame);
    return [withShadows, { ...stage.view.renderer.info.render }];
}"""


def first_view(site: Site) -> bool:
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{site.url}/games/blocks-world#view=128,8,128,520,0.3,0.9")
        page.wait_for_selector("#surface[aria-busy=false]", timeout=120_000)
        size, (with_shadows, plain) = page.evaluate(WORLD_BYTES), page.evaluate(NEXT_FRAME)
    print(f"World data for the first view: {size / 1000:.0f} KB")
    for name, frame in [("A frame", plain), ("One that also recasts shadows", with_shadows)]:
        print(f"{name}: {frame['calls']} draw calls, {frame['triangles']:,} triangles")
    return size < 300_000 and with_shadows["calls"] < 300


async def fan_out(site: Site, client: Client, spectators: int) -> int:
    """Returns the queries that the server makes for one change, at the fewest: sweeps add some."""
    boxes = [f"~{x} ~1 ~{z} ~{x + 9} ~10 ~{z + 9}" for x in (-10, 1) for z in (-10, 1)]
    boxes.append("~1 ~-9 ~1 ~10 ~ ~10")
    sockets = [await connect(f"{site.socket_url}/ws/blocks-world") for _ in range(spectators)]
    replies, deliveries, queries = [], [], []
    for turn in range(ROUNDS):
        commands = [f"clear {box}" if turn % 2 else f"fill {box} planks" for box in boxes]
        logged, started = site.log().count("django.db.backends"), time.perf_counter()
        await asyncio.to_thread(client.run, *commands)
        replies.append(time.perf_counter() - started)
        messages = await asyncio.gather(*(socket.recv() for socket in sockets))
        deliveries.append(time.perf_counter() - started)
        queries.append(site.log().count("django.db.backends") - logged)
        assert all(len(json.loads(message)["cells"]) == 5000 * 8 for message in messages)
    await asyncio.gather(*(socket.close() for socket in sockets))
    reply, delivery = (1000 * median(times) for times in (replies, deliveries))
    print(f"| {spectators} | {min(queries)} | {reply:.0f} | {delivery:.0f} |")
    return min(queries)


def main() -> bool:
    logged = {"DJANGO_SETTINGS_MODULE": "benchmarks.blocks_logged_settings"}
    with (
        throwaway_site(ARCADE_RATE_LIMITS="off", **logged) as site,
        httpx.Client(base_url=site.url, timeout=60) as http,
    ):
        demo = site.run("demo", "--pause", 0)
        assert demo.returncode == 0, demo.stderr
        is_light = first_view(site)

        client = Client(http)
        client.sign_in("benchmark", "a-long-password")
        client.run("look")
        # High over the sea, where there is room for 5,000 blocks.
        mine = Builder.objects.filter(player__username="benchmark")
        mine.update(x=12, z=12, inventory={"planks": 6000})
        client.run("place ~1 ~9 ~ planks", "goto ~1 ~10 ~", "place ~1 ~5 ~ planks", "goto ~1 ~6 ~")
        print("\n| Spectators | Queries | Agent's reply, ms | Last spectator has it, ms |")
        print("|---|---|---|---|")
        one, many = (asyncio.run(fan_out(site, client, count)) for count in (1, SPECTATORS))
    return is_light and 0 < many <= one


if __name__ == "__main__":
    sys.exit(not main())
