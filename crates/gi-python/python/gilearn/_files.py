"""Reading and saving files. No file that was read as data is ever saved over."""

import contextlib
import errno
import os
from collections.abc import Iterable

from . import _native

Path = str | os.PathLike[str]

# A path to each file of data, by what all the names of that file share.
_inputs: dict[tuple[int, int], str] = {}


def _identity(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError, ValueError):
        if os.path.isfile(path):
            status = os.stat(path)
            return status.st_dev, status.st_ino
    return None


def protect(paths: Iterable[Path]) -> None:
    """Keeps every later save off these files."""
    for path in paths:
        if identity := _identity(path):
            _inputs[identity] = os.path.realpath(path)


def read_data(path: Path) -> str:
    """The text of a file, which is then protected."""
    protect([path])
    return _native.read_text(path)


def save(path: Path, text: str) -> None:
    """Replaces a file whole or not at all."""
    identity = _identity(path)
    # A deleted file's number may have gone to another file.
    if identity is not None and identity in _inputs and _identity(_inputs[identity]) == identity:
        cause = "Will not save over a file that was read as data"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(path))
    _native.write_text(path, text)
