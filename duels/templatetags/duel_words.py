from django import template

from arcade.base.retelling import retold
from duels import names

register = template.Library()
register.filter(names.direction_name)
register.filter(names.level_name)
register.filter(retold)
