"""Swipes and pinches, which Playwright lacks. Chromium handles them as it would real ones."""

OFFSETS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Fingers:
    def __init__(self, page):
        self.page, self.screen = page, page.context.new_cdp_session(page)

    def touch(self, first, *later):
        """Each argument lists where the fingers are at one moment. They lift after the last."""
        path = [("touchStart", first), *(("touchMove", each) for each in later), ("touchEnd", [])]
        for type_, fingers in path:
            points = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(fingers)]
            self.screen.send("Input.dispatchTouchEvent", {"type": type_, "touchPoints": points})

    def swipe(self, direction, start=(180, 400), steps=1, pixels=60):
        (x, y), (across, down) = start, OFFSETS[direction]
        distances = (pixels * step / steps for step in range(steps + 1))
        self.touch(*([(x + across * far, y + down * far)] for far in distances))

    def zoom_in_on(self, locator):
        x, y = middle_of(locator)
        self.touch(*([(x - gap, y), (x + gap, y)] for gap in range(30, 130, 10)))
        self.page.wait_for_function("() => visualViewport.scale > 1.5")
