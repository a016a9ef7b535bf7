from django import template
from django.utils.html import json_script

from duels.game.study import mistakes

register = template.Library()


@register.simple_tag
def smallest_costs() -> str:
    """For lesson.js, which judges a try as `mistakes.mends` does."""
    costs = {"chance": mistakes.SMALLEST_COST, "points": mistakes.SMALLEST_POINTS}
    return json_script(costs, "smallest-costs")
