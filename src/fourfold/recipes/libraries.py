"""Loads the optional libraries that the recipes use."""

from importlib import import_module
from types import ModuleType


def require(module: str, install: str | None = None) -> ModuleType:
    """Import a module, or raise an error with the command that installs it.

    `install` is what to give pip, if that differs from the module's top-level name. The command
    names libraries and never an extra of Fourfold's, which pip would look for on PyPI in vain.
    """
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        if (error.name or "").partition(".")[0] != library:
            raise  # the library is installed but broken, and its own error says how
        raise ModuleNotFoundError(
            f"this recipe needs {library}, which is not installed. "
            f"To install it, run: pip install {install or library}",
            name=library,
        ) from None
