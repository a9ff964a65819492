"""The package's warnings."""

import inspect
import warnings


class GiWarning(UserWarning):
    """The result may not be what was wanted. The `gi` command gives the same warnings."""

    __module__ = "gilearn"


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, GiWarning, stacklevel=level)
