"""Views as JSON values, and the commands that they offer."""

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

from referee.present.views.commands import Command
from referee.present.views.shapes import Drawing


def plain(value: object) -> Any:
    """Each dataclass becomes an object with its class's name as `type`, and all its fields."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return round(value, 4)
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {"type": type(value).__name__} | plain(vars(value))
    return value


def controls(value: object) -> Iterator[tuple[object, Command]]:
    """Each command in a view, with the control that sends it."""
    if isinstance(value, tuple) or (is_dataclass(value) and not isinstance(value, Drawing)):
        for item in value if isinstance(value, tuple) else vars(value).values():
            yield from [(value, item)] if isinstance(item, Command) else controls(item)
