"""From whatever a user calls a sample to the rows that the libraries take."""

from __future__ import annotations

import enum
import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import IO, Any, Union

from . import _files, _frames, _native, _options, _words
from ._names import Names, text_of
from ._warnings import warn

# How many rows of a data frame show what its columns hold.
_SURVEYED_ROWS = 200

Column = str | int | Iterable[str | int] | None
Expression = str | re.Pattern[str]
Data = Union[Iterable[Any], os.PathLike[str], IO[Any], "Sample"]


def _expression(expression: Expression | None) -> str | None:
    if not isinstance(expression, re.Pattern):
        return expression
    if expression.flags != re.compile(expression.pattern).flags:
        raise ValueError("write the flags of an expression inside it, as in (?i)")
    return expression.pattern


class Sample:
    """A file, a data frame or a list of words, with options that say how to read it.

    It goes wherever those go. The options are those of `gi learn`, and by default everything is
    told from the data. A column is named by its heading, and several may share a role.

    Args:
        source: A path, an open file, a data frame, or a list of words.
        format: A file's format. `"tokens"` also cuts the strings of a list or a frame at blanks.
        no_labels: Pass over the labels, so that every row is positive.
        positive: The label that is positive, or normal. Every other one is negative.
        window: Cut each trace into sliding windows of this many events.
        stride: How far each window starts after the one before.
        string_column: The column of the words, in a table that has one on each row.
        id_column: The column that groups events into traces.
        symbol_column: The column of the events.
        label_column: The column of the labels or classes.
        output_column: The column of the outputs, for Mealy and Moore machines.
        time_column: The column that orders the events of a trace.
        file_order: Keep events in the order of the rows, whatever their times.
        pattern: For raw lines, a regular expression with the named groups `id` and `event`.
        skip_unmatched: Pass over the lines that the pattern does not match.
        mask: Regular expressions whose matches in an event become `*`.
        keep_ids: Do not mask the numbers and ids in a message.
    """

    __module__ = "gilearn"

    def __init__(
        self,
        source: str | os.PathLike[str] | IO[Any] | Iterable[Any],
        *,
        format: str | None = None,
        no_labels: bool = False,
        positive: object = None,
        window: int | None = None,
        stride: int | None = None,
        string_column: Column = None,
        id_column: Column = None,
        symbol_column: Column = None,
        label_column: Column = None,
        output_column: Column = None,
        time_column: Column = None,
        file_order: bool = False,
        pattern: Expression | None = None,
        skip_unmatched: bool = False,
        mask: Expression | Iterable[Expression] | None = None,
        keep_ids: bool = False,
    ) -> None:
        if stride is not None and window is None:
            raise ValueError("stride needs window")
        if positive is not None and no_labels:
            raise ValueError("positive does not go with no_labels")
        columns = {
            "string": _options.texts(string_column),
            "id": _options.texts(id_column),
            "symbol": _options.texts(symbol_column),
            "label": _options.texts(label_column),
            "output": _options.texts(output_column),
            "time": _options.texts(time_column),
        }
        masks = [mask] if isinstance(mask, (str, re.Pattern)) else mask
        messages = {
            "pattern": _expression(pattern),
            "skip_unmatched": skip_unmatched,
            "masks": [_expression(one) for one in masks or ()],
            "keep_ids": keep_ids,
        }
        self.source = source
        self._options: dict[str, Any] = {
            "format": format,
            "no_labels": no_labels,
            "positive": None if positive is None else text_of(positive),
            "file_order": file_order,
            "window": window,
            "stride": stride,
            "columns": columns if any(columns.values()) else None,
            "messages": messages if any(messages.values()) else None,
        }


class Labels(enum.Enum):
    """What labels may be."""

    IGNORED = enum.auto()
    VERDICTS = enum.auto()
    CLASSES = enum.auto()
    EITHER = enum.auto()


class Steps(enum.Enum):
    """Whether a list without labels holds traces of inputs and outputs."""

    NEVER = enum.auto()
    IF_PAIRS = enum.auto()
    ALWAYS = enum.auto()


@dataclass
class Intake:
    """Reads one sample for one learner or model, and keeps the values behind its names."""

    reader: Callable[[str], _native.Reader]
    symbols: Names
    outputs: Names
    labels: Labels = Labels.IGNORED
    steps: Steps = Steps.NEVER
    # What each word of a list goes by.
    _ids: list[Any] | range | None = None
    # The cells of a frame of events.
    _events: _frames.Columns = field(default_factory=dict)

    def read(self, data: Data, negatives: Any = None, labels: Any = None) -> _native.Rows:
        """The rows of `data`."""
        if negatives is not None and labels is not None:
            raise TypeError("give negatives or labels, not both")
        source = data.source if isinstance(data, Sample) else data
        options = data._options if isinstance(data, Sample) else {}
        is_named = isinstance(data, Sample) and isinstance(source, str)
        if negatives is None and labels is None:
            if is_named or _words.is_file(source):
                return self._file(source, options)
            if _frames.is_frame(source):
                return self._frame(_frames.columns_of(source), options)
        if options.get("columns") or options.get("messages"):
            raise TypeError("columns, patterns and masks are for files and data frames")
        return self._lists(source, negatives, labels, options)

    def ids(self, names: list[str]) -> list[Any]:
        """The ids of rows, as the user's data have them."""
        if self._ids is not None:
            return [self._ids[int(name) - 1] for name in names]
        values = self.cells(names)
        return [values.get(name, name) for name in names]

    def cells(self, names: Iterable[str]) -> dict[str, Any]:
        """The values with these names, if the sample is a frame of events."""
        return _frames.values_named(names, self._events)

    def _reader(self, options: dict[str, Any], **changes: object) -> _native.Reader:
        return self.reader(_options.to_json(options | changes))

    def _file(self, file: Any, options: dict[str, Any]) -> _native.Rows:
        if isinstance(file, (str, os.PathLike)):
            _files.protect([file])
            return self._reader(options).file(file)
        if isinstance(name := getattr(file, "name", None), str):
            _files.protect([name])
        content = file.read()
        return self._reader(options).bytes(content.encode() if type(content) is str else content)

    def _frame(self, columns: _frames.Columns, options: dict[str, Any]) -> _native.Rows:
        if _frames.row_count(columns) == 0:
            return self._lists([], None, None, options)
        reader = self._reader(options, format="jsonl")
        roles = json.loads(reader.string_columns(_frames.to_json_lines(columns, _SURVEYED_ROWS)))
        if roles is None:
            self._events = columns
            return reader.bytes(_frames.to_json_lines(columns))

        def cells(role: str) -> list[Any] | None:
            names = roles[role]
            if missing := [name for name in names if name not in columns]:
                raise ValueError(f"the data frame has no column {missing[0]!r}")
            if len(names) > 1:
                return list(zip(*(columns[name] for name in names), strict=True))
            return columns[names[0]] if names else None

        used = {name for names in roles.values() for name in names}
        unused = [name for name in columns if name not in used]
        words, labels, ids = map(cells, ("string", "label", "id"))
        if unused and self.labels is not Labels.IGNORED:
            warn(f"these columns were ignored: {', '.join(unused)}")
        rows = self._lists(words, None, labels, options, name=", ".join(roles["string"]))
        self._ids = ids or self._ids
        return rows

    def _lists(
        self, source: Any, negatives: Any, labels: Any, options: dict[str, Any], name: str = ""
    ) -> _native.Rows:
        if options.get("format") not in (None, "chars", "tokens"):
            raise ValueError("the format of a list or a data frame is 'chars' or 'tokens'")
        has_meaning = self.labels is not Labels.IGNORED
        if not has_meaning or options.get("no_labels"):
            labels = None
        name = name or ("positives" if has_meaning and labels is None else "words")
        words = _words.list_of(name, source, sort_sets=has_meaning and labels is None)
        _words.check_line_ends(words)
        self._ids = range(len(words))
        if labels is not None:
            return self._labelled(name, words, _words.labels_of(labels), options)
        if options.get("positive") is not None and has_meaning:
            raise ValueError("a label was named as positive, but there are no labels")
        groups = [(name, words, True)]
        if negatives is not None:
            negatives = _words.list_of("negatives", negatives, sort_sets=True)
            _words.check_negatives(words, negatives)
            groups.append(("negatives", negatives, False))
        elif self.steps is not Steps.NEVER and _words.are_traces(words):
            if options.get("window") is not None:
                raise ValueError("a trace with outputs cannot be cut into windows")
            return _native.Reader.traces(words, self.symbols, self.outputs)
        elif self.steps is Steps.ALWAYS:
            return self._written_steps(words, options)
        elif has_meaning:
            _words.check_unlabelled(words)
        return self._reader(options).words(groups, None, self.symbols)

    def _written_steps(self, traces: list[Any], options: dict[str, Any]) -> _native.Rows:
        """Traces such as `"coin/beep push/tea"`."""
        if not any("/" in str(trace) for trace in traces):
            raise ValueError("there are no outputs: a trace is a list of pairs (input, output)")
        reader = self._reader(options, format="tokens")
        return reader.words([("traces", traces, True)], None, self.symbols)

    def _labelled(
        self, name: str, words: list[Any], labels: list[Any], options: dict[str, Any]
    ) -> _native.Rows:
        if len(labels) != len(words):
            raise ValueError(f"there are {len(words)} words, but {len(labels)} labels")
        names = _words.label_names(labels, self.outputs)
        verdicts = None
        if (positive := options.get("positive")) is not None:
            verdicts = [label == positive for label in names]
            if not any(verdicts):
                raise ValueError(f"no word has the label {positive!r}")
        elif self.labels is not Labels.CLASSES:
            verdicts = _words.verdicts(names)
        reader = self._reader(options)
        if verdicts is not None:
            return reader.words([(name, words, verdicts)], None, self.symbols)
        if self.labels is Labels.VERDICTS:
            raise ValueError(
                "the labels are not positive and negative ones, such as True and False; "
                "gilearn.Sample takes positive="
            )
        return reader.words([(name, words, True)], names, self.symbols)
