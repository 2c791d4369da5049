"""A camera referee for the card game Spit, and for Speed and California Speed.

The names in `__all__` are the public API. Every submodule is private and may change.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.api.public import *  # noqa: F403
else:
    # The API is imported when it is first used, since the commands and the apps start sooner without it.

    def __getattr__(name: str) -> object:
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            public = import_module("referee.api.public")
            globals().update({one: getattr(public, one) for one in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        __getattr__("__all__")
        return sorted(globals())
