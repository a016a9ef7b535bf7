import asyncio
from concurrent.futures import ThreadPoolExecutor

from arcade.base.crowd import MOST_WAITING, Crowd


def run(scene):
    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one.
        return thread.submit(asyncio.run, scene()).result()


def join(crowd):
    heard = []

    async def send(text):
        heard.append(text)

    crowd.members.add(send)
    return heard


def test_everyone_hears_everything_in_order_and_others_run_meanwhile():
    async def scene():
        crowd = Crowd()
        ears = [join(crowd) for _ in range(50)]
        crowd.tell("first")
        await asyncio.sleep(0)
        assert 0 < sum(map(len, ears)) < 50
        assert crowd.is_telling
        crowd.tell("second")
        crowd.tell("third")
        await crowd.telling
        assert not crowd.is_telling
        return ears

    assert run(scene) == [["first", "second", "third"]] * 50


def test_a_flood_loses_its_oldest():
    async def scene():
        heard = join(crowd := Crowd())
        for number in range(MOST_WAITING + 5):
            crowd.tell(str(number))
        await crowd.telling
        return heard

    assert run(scene) == [str(number + 5) for number in range(MOST_WAITING)]
