"""Checking keyword arguments, and passing them on."""

import json
import operator
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from ._names import plain

_MAX_COUNT = 2**64 - 1
_MAX_THREADS = 2**16 - 1


class Limits(NamedTuple):
    """What a call may spend."""

    seconds: float | None
    steps: int | None
    threads: int | None


def limits(time_limit: float | None, steps: int | None, threads: int | None) -> Limits:
    """The limits, once they are checked."""
    return Limits(
        None if time_limit is None else number("time_limit", time_limit, float("inf")),
        None if steps is None else count("the limit on steps", steps),
        None if threads is None else count("threads", threads, 1, _MAX_THREADS),
    )


def number(name: str, value: object, most: float) -> float:
    """`value`, which must be from 0 to `most`."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= float(value) <= most:
        raise ValueError(f"{name} must be from 0 to {most}, not {value}")
    return float(value)


def count(name: str, value: int, least: int = 0, most: int = _MAX_COUNT) -> int:
    """`value`, which must be a whole number from `least` to `most`."""
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= whole <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {whole}")
    return whole


def texts(value: str | int | Iterable[str | int] | None) -> list[str]:
    """One name or several, as a list."""
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    return [str(item) for item in value]


def to_json(options: Mapping[str, Any]) -> str:
    """The options that are not None, for the compiled module, which checks their types."""
    fields = []
    for name, value in options.items():
        if value is not None:
            try:
                fields.append(f"{json.dumps(name)}: {json.dumps(plain(value), allow_nan=False)}")
            except (TypeError, ValueError) as error:
                raise type(error)(f"{name} cannot be {value!r}") from None
    return f"{{{', '.join(fields)}}}"
