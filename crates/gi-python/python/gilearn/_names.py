"""Python's values as symbols. The libraries know a symbol by its text, which is called its name."""

import copy
import enum
import math
import re
from collections.abc import Hashable, Iterable, Mapping, Set
from numbers import Number
from typing import Any

_ADDRESS = re.compile(r"<.* at 0x[0-9a-fA-F]+.*>")


def plain(value: Any) -> Any:
    """A NumPy scalar or array as Python's own value."""
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return value.tolist()
    return value


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, or one of pandas's marks for an empty cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def text_of(value: object) -> str:
    """The name of a value. Equal numbers have one name, whatever their types."""
    if type(value) is str:
        return value
    value = plain(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if isinstance(value, enum.Enum):
        return str(value.name)
    if isinstance(value, tuple):
        return f"({', '.join(map(text_of, value))})"
    if isinstance(value, Set):
        return f"{{{', '.join(sorted(map(text_of, value)))}}}"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    return repr(value) if isinstance(value, BaseException) else str(value)


def items_of(word: Any) -> list[Any]:
    """The items of a word or of a trace."""
    if is_missing(plain(word)):
        raise ValueError(
            f"the word is missing ({word!r}); the empty word is '', "
            "which pandas reads as NaN unless keep_default_na=False"
        )
    if isinstance(word, (Set, Mapping)):
        raise TypeError(f"a word is a string or a sequence, not a {type(word).__name__}")
    if isinstance(plain(word), Number):
        raise TypeError(
            f"a word is a string or a sequence, not the number {word}; labels go in labels=, "
            "and pandas reads strings of digits as numbers unless dtype=str"
        )
    if not isinstance(word, Iterable):
        raise TypeError(f"a word is a string or a sequence, not {word!r}")
    return list(plain(word))


class Names:
    """Names the values of one call, and remembers which value each name stands for."""

    def __init__(self, known: Mapping[Any, str] | None = None, *, outputs: bool = False) -> None:
        """`known` has a model's own names. Outputs may be None, and need have no hash."""
        self.values: dict[str, Any] = {}
        self._known = known or {}
        self._names: dict[Any, str] = {}
        self._are_outputs = outputs

    def name(self, value: Any) -> str:
        """Its name, which no different value may have."""
        try:
            name = self._names.get(value)
        except TypeError:
            if not self._are_outputs:
                raise TypeError(f"a symbol needs a hash, and {value!r} has none") from None
            return self._add(copy.deepcopy(plain(value)), text_of(value))
        if name is None:
            name = self._known.get(value) or text_of(value)
            self._names[value] = self._add(plain(value), name)
        return name

    def _add(self, value: Any, name: str) -> str:
        if is_missing(value) and not (value is None and self._are_outputs):
            raise ValueError(f"a value is missing ({value!r})")
        if not isinstance(value, str) and _ADDRESS.search(name):
            raise TypeError(f"{name} shows only its address; give its class a __repr__")
        first = self.values.setdefault(name, value)
        # Objects without an `==` of their own, such as exceptions, are told apart by their text.
        has_equality = callable(value) or _has_equality(type(value))
        if first != value and (has_equality or type(first) is not type(value)):
            raise ValueError(f"{first!r} and {value!r} differ, but both are written {name}")
        return name


class Values:
    """The values behind a model's names, where those are not strings."""

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        items = (values or {}).items()
        self._values = {name: value for name, value in items if type(value) is not str}
        self._names = {value: name for name, value in self._values.items() if _has_hash(value)}

    def of(self, name: str | None) -> Any:
        """The value with this name. None stays None."""
        return None if name is None else self._values.get(name, name)

    def names(self, *, outputs: bool = False) -> Names:
        """Names new values as these were named."""
        return Names(self._names, outputs=outputs)


def _has_equality(kind: type) -> bool:
    return any("__eq__" in vars(base) for base in kind.__mro__ if base is not object)


def _has_hash(value: Hashable) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
