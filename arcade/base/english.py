"""Marks sentences that are written away from any reader, as by pure code. They are English to
programs and exports, and `languages.translated` gives them to a person."""

from typing import Any


class Message(str):
    """English that keeps its catalogue entry and its values. Pickling keeps them too, but JSON,
    a column and any string made from it have only the English."""

    forms: tuple[str, ...]  # The entry's singular, and its plural if it has one.
    values: dict[str, Any]

    def filled(self, **values: Any) -> "Message":
        return _message(self.forms, values)


def english(sentence: str, **values: Any) -> Message:
    """With no values, it can be `filled` later. Only `count` has its thousands separated."""
    return _message((sentence,), values)


def english_plural(one: str, many: str, count: int | None = None, **values: Any) -> Message:
    return _message((one, many), values if count is None else values | {"count": count})


def _message(forms: tuple[str, ...], values: dict[str, Any]) -> Message:
    form = forms[0] if values.get("count") == 1 else forms[-1]
    grouped = {"count": f"{values['count']:,}"} if "count" in values else {}
    message = Message(form % (values | grouped) if values else form)
    message.forms, message.values = forms, values
    return message
