"""What a control sends back when it is used."""

from dataclasses import dataclass

Value = str | int | float | bool | None


@dataclass(frozen=True)
class Command:
    """It calls `do_<name>(*args)` on the screen. A control that has a value, such as a field, adds it as the last."""

    name: str
    args: tuple[Value, ...] = ()


def command(name: str, *args: Value) -> Command:
    return Command(name, args)
