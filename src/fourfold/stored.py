"""The hook by which a pickle of an earlier release gets today's layout."""

from typing import Any


class Stored:
    """A class whose attributes have changed between releases."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .pickles import upgraded  # not at the top, since it needs the classes that use this

        self.__dict__.update(upgraded(self, state))
