"""Facts in Python's forms, as Prolog text."""

import enum
import os
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeGuard

from . import _files, _frames, _native
from ._names import is_missing, plain, text_of

Facts = str | os.PathLike[str] | Iterable[Any] | Mapping[str, Any]


def is_path(facts: object) -> TypeGuard[str | os.PathLike[str]]:
    """Whether it is a path. A string is one if a file is there, or if it could be no clause."""
    if not isinstance(facts, str):
        return isinstance(facts, os.PathLike)
    return os.path.exists(facts) or not _may_be_prolog(facts)


def _may_be_prolog(text: str) -> bool:
    text = text.strip()
    return not text or text.endswith(".") or any(mark in text for mark in ("(", ":-", "%"))


def plain_argument(value: object) -> object:
    """The argument of a fact that is of none of Python's basic types, as one that is."""
    if is_missing(plain(value)):
        raise ValueError(f"a fact cannot hold {value!r}")
    if isinstance(value, enum.Enum):
        return value.name
    if plain(value) is value:
        raise TypeError(f"a fact holds strings, numbers, lists and tuples, not {value!r}")
    return plain(value)


def _closed(text: str) -> str:
    """`text`, with the full stop after its last clause."""
    last_line = text.rstrip().rpartition("\n")[2]
    is_closed = not last_line or last_line.endswith((".", "*/")) or "%" in last_line
    return text.rstrip() + ("" if is_closed else " .")


def _in_order(items: Iterable[Any], is_question: bool) -> list[Any]:
    """The order of a set changes from run to run, and a theory must not."""
    if isinstance(items, Set) and not is_question:
        return sorted(items, key=text_of)
    return _frames.list_of(items)


def _tuples(name: str, relations: Mapping[str, Any], is_question: bool) -> Iterator[Any]:
    for predicate, rows in relations.items():
        if _frames.is_frame(rows):
            rows = zip(*_frames.columns_of(rows).values(), strict=True)
        elif isinstance(rows, (str, Mapping)) or not isinstance(rows, Iterable):
            raise TypeError(f"{name}[{predicate!r}] must be a list of rows, or a data frame")
        for row in _in_order(rows, is_question):
            yield (predicate, *row) if isinstance(row, (tuple, list)) else (predicate, row)


def _clause(item: object, is_question: bool) -> str:
    if isinstance(item, (tuple, list)):
        return _native.fact(tuple(item), is_question)
    if isinstance(item, str) and _may_be_prolog(item):
        return _closed(item)
    raise TypeError(f"a fact is written 'age(ann, 30)' or ('age', 'ann', 30), not {item!r}")


def to_prolog(name: str, facts: Facts | None, *, is_question: bool = False) -> str:
    """The argument `name` as text. Each item of a list has a line."""
    if facts is None:
        return ""
    if is_path(facts):
        return _files.read_data(facts)
    if isinstance(facts, str):
        return _closed(facts)
    if _frames.is_frame(facts):
        raise TypeError(f"{name} needs the name of its predicate: write {{'name': frame}}")
    if not isinstance(facts, Iterable):
        raise TypeError(f"{name} must be Prolog text or a list, not {type(facts).__name__}")
    if isinstance(facts, Mapping):
        items = list(_tuples(name, facts, is_question))
    else:
        items = _in_order(facts, is_question)
        heads = {str(item[0]) for item in items if isinstance(item, (tuple, list)) and item}
        if name != "background" and len(heads) > 1:
            raise ValueError(
                f"the tuples of {name} start with different predicates; "
                "write {'name': rows} to give each predicate its rows"
            )
    lines = []
    for index, item in enumerate(items):
        try:
            lines.append(_clause(item, is_question))
        except TypeError as error:
            raise TypeError(f"{name}[{index}]: {error}") from None
        except ValueError as error:
            raise ValueError(f"{name}[{index}]: {error}") from None
    return "\n".join(lines)
