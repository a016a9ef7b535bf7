from django import template
from django.urls import reverse

register = template.Library()


@register.simple_tag(takes_context=True)
def sign_in_url(context: template.RequestContext, **query: str) -> str:
    """A link that signs in, and then comes back to this page or to `next`."""
    here = "/" if context.request.method == "POST" else context.request.get_full_path()
    return reverse("discord_login", query={"next": here, **query})
