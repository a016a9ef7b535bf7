import pytest

from tests.conftest import accessibility_problems

FADING_IN = """<!doctype html><html lang="en"><title>A result</title>
<style>@keyframes rise { from { opacity: 0.2; } } h1 { animation: rise 600s; }</style>
<main><h1 style="color: %s">You win!</h1></main>"""


@pytest.mark.parametrize(("colour", "problems"), [("black", []), ("silver", ["color-contrast"])])
def test_text_that_fades_in_is_judged_as_it_will_be_at_rest(page, colour, problems):
    page.set_content(FADING_IN % colour)
    assert [name for name, _ in accessibility_problems(page)] == problems
