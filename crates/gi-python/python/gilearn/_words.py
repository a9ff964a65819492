"""Lists of words, labels and traces, and the mistakes that would pass for them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from typing import Any

from . import _frames, _native
from ._names import Names, is_missing, items_of, plain, text_of
from ._warnings import warn

# How many words show what a list holds.
_SURVEYED = 50


def is_file(value: object) -> bool:
    """Whether it is a path, or a file that is open."""
    return isinstance(value, os.PathLike) or hasattr(value, "read")


def list_of(name: str, words: Any, *, sort_sets: bool = False) -> list[Any]:
    """The argument `name` as a list."""
    if isinstance(words, (str, bytes)):
        raise TypeError(
            f"{name} must be a list, not one string: write [{words[:40]!r}] for one word, "
            "or pathlib.Path(...) for a file"
        )
    if is_file(words):
        raise TypeError(
            f"{name} must be a list; a file holds its own labels, so it is given alone. "
            "path.read_text().splitlines() lists a file's lines"
        )
    if isinstance(words, Mapping):
        raise TypeError(f"{name} must be a list; for a dict, give list(d), labels=d.values()")
    if _frames.is_frame(words):
        columns = list(_frames.columns_of(words, index=False).values())
        if len(columns) != 1:
            raise TypeError(f"{name} must be one column, not a data frame of {len(columns)}")
        return columns[0]
    if not isinstance(words, Iterable):
        raise TypeError(f"{name} must be a list, not {type(words).__name__}")
    if sort_sets and isinstance(words, Set):
        # The order of a set changes from run to run, and a model must not.
        return sorted(words, key=text_of)
    items = _frames.list_of(words)
    if getattr(words, "shape", ())[1:] == (1,) and all(isinstance(row[0], str) for row in items):
        return [row[0] for row in items]
    if isinstance(_first_filled(items), Iterator):
        return [word if isinstance(word, str) else items_of(word) for word in items]
    return items


def _is_pair(value: object) -> bool:
    value = plain(value)
    return isinstance(value, (tuple, list)) and len(value) == 2


def _first_filled(words: list[Any]) -> Any:
    return next((word for word in words if not isinstance(word, Sized) or len(word) > 0), None)


def are_traces(words: list[Any]) -> bool:
    """Whether the first word that is not empty consists of pairs."""
    first = plain(_first_filled(words))
    return isinstance(first, Sequence) and all(map(_is_pair, first))


def _is_labelled_word(item: Any) -> bool:
    if not _is_pair(item):
        return False
    word = plain(item[0])
    label = plain(item[1])
    if isinstance(word, (tuple, list)):
        return not isinstance(label, (tuple, list))
    if isinstance(label, str) and len(label) == 1:
        return False
    return isinstance(word, str) and _native.verdict_of(text_of(label)) is not None


def check_unlabelled(words: list[Any]) -> None:
    """Refuses pairs of a word and a label, which would be learned as words of two symbols."""
    if words and all(map(_is_labelled_word, words[:_SURVEYED])):
        raise TypeError(
            "the items seem to be pairs (word, label): give the words, and labels=. "
            "If they are words of two symbols, add negatives=[]"
        )


def check_negatives(positives: list[Any], negatives: list[Any]) -> None:
    """Refuses the `(X, y)` of scikit-learn, whose labels would be learned as negative words."""
    head = negatives[:_SURVEYED]
    if len(positives) != len(negatives) or not all(isinstance(word, str) for word in head):
        return
    distinct = set(head)
    words = {str(word) for word in positives[:_SURVEYED]}
    if not 1 < len(distinct) < len(words):
        return
    letters = set("".join(words))
    are_verdicts = all(_native.verdict_of(word) is not None for word in distinct)
    are_classes = 2 * len(distinct) <= len(head) and all(set(word) - letters for word in distinct)
    if are_verdicts or are_classes:
        raise ValueError(
            "the negatives seem to be a label for each word: give them as labels=. "
            "If they are words, leave out their repeats"
        )


def check_one_word(tokens: Iterable[Any], alphabet: list[str]) -> None:
    """Refuses a list of strings over `alphabet`, which would be rejected as one word of tokens."""
    for token in tokens:
        is_text = isinstance(token, str) and len(token) > 1
        if is_text and all(len(name) == 1 for name in alphabet) and set(token) <= set(alphabet):
            raise TypeError(f"{token!r} is a word, not a symbol: predict takes a list of words")


def check_line_ends(words: list[Any]) -> None:
    """Warns of the words that `readlines` gives."""
    # A file's last line may have no line end.
    head = words[:_SURVEYED][:-1]
    if head and all(isinstance(word, str) and word.endswith("\n") for word in head):
        warn("the words end in a line feed, which counts as a symbol; splitlines() drops it")


def labels_of(labels: Any) -> list[Any]:
    """The argument `labels` as a list, also if it is an array of one column."""
    items = list_of("labels", labels)
    is_column = all(isinstance(row, list) and len(row) == 1 for row in items)
    return [row[0] for row in items] if is_column else items


def label_names(labels: list[Any], names: Names) -> list[str]:
    """The name of each label."""
    try:
        distinct = dict.fromkeys(labels)
    except TypeError:
        raise TypeError("a label is one value, such as True, 3 or 'spam'") from None
    if any(is_missing(plain(label)) for label in distinct):
        index = next(index for index, other in enumerate(labels) if is_missing(plain(other)))
        raise ValueError(f"labels[{index}] is missing ({labels[index]!r})")
    known = {label: names.name(label) for label in distinct}
    return [known[label] for label in labels]


def verdicts(labels: list[str]) -> list[bool] | None:
    """Whether each label is positive, or None if the labels are classes."""
    meanings = {label: _native.verdict_of(label) for label in set(labels)}
    if None in meanings.values() or meanings.keys() >= {"-1", "0"}:
        return None
    positive = {label for label, meaning in meanings.items() if meaning}
    return [label in positive for label in labels]
