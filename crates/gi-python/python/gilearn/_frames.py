"""Data frames of pandas and polars, as lists and as the text that the libraries read."""

import csv
import io
import json
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ._names import is_missing, plain, text_of

Columns = dict[str, list[Any]]


def _is_from(library: str, kind: str, value: object) -> bool:
    """Whoever has such a value has imported its library, so that is never done here."""
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))


def is_frame(value: object) -> bool:
    """Whether it is a data frame."""
    kinds = (("pandas", "DataFrame"), ("polars", "DataFrame"), ("polars", "LazyFrame"))
    return any(_is_from(library, kind, value) for library, kind in kinds)


def columns_of(frame: Any, *, index: bool = True) -> Columns:
    """The cells of a frame, by column. An index that has a name counts as a column."""
    if _is_from("polars", "LazyFrame", frame):
        frame = frame.collect()
    if _is_from("polars", "DataFrame", frame):
        return {column.name: column.to_list() for column in frame.get_columns()}
    columns = {str(name): column.tolist() for name, column in frame.items()}
    if len(columns) < len(frame.columns):
        raise ValueError("two columns of the data frame have the same name")
    levels = {
        str(name): frame.index.get_level_values(level).tolist()
        for level, name in enumerate(frame.index.names)
        if index and name is not None
    }
    return levels | columns


def row_count(columns: Columns) -> int:
    """The number of rows."""
    return len(next(iter(columns.values()), []))


def list_of(values: Any) -> list[Any]:
    """The items of a series, an array or any other iterable."""
    if type(values) is list:
        return values
    for method in ("to_list", "tolist", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _encoded(cells: list[Any], encode: Callable[[Any], str]) -> list[str]:
    """`encode` of each cell. It is called once for each distinct one, if they have hashes."""
    try:
        texts = {cell: encode(cell) for cell in dict.fromkeys(cells)}
    except TypeError:
        return [encode(cell) for cell in cells]
    return [texts[cell] for cell in cells]


def _json_cell(cell: object) -> str:
    cell = plain(cell)
    if isinstance(cell, list):
        return f"[{','.join(map(_json_cell, cell))}]"
    return "null" if is_missing(cell) else json.dumps(text_of(cell))


def to_json_lines(columns: Columns, rows: int | None = None) -> bytes:
    """All rows, or the first few, as JSON Lines, in which no delimiter or header is guessed."""
    keys = (json.dumps(name).replace("%", "%%") for name in columns)
    line = "{" + ",".join(f"{key}:%s" for key in keys) + "}\n"
    cells = (_encoded(cells[:rows], _json_cell) for cells in columns.values())
    return "".join([line % row for row in zip(*cells, strict=True)]).encode()


def _csv_cell(cell: object) -> str:
    return "" if is_missing(cell) else text_of(cell).strip()


def to_csv(columns: Columns) -> str:
    """The rows as CSV, under a header."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(columns)
    rows = zip(*(_encoded(cells, _csv_cell) for cells in columns.values()), strict=True)
    # A reader of CSV passes over a blank row.
    writer.writerows(row if any(row) else ["NULL"] * len(row) for row in rows)
    return text.getvalue()


def values_in(cells: list[Any]) -> dict[str, Any]:
    """The distinct values of a column by their names; none if they have no hashes."""
    try:
        return {text_of(cell).strip(): cell for cell in dict.fromkeys(cells)}
    except TypeError:
        return {}


def values_named(names: Iterable[str], columns: Columns) -> dict[str, Any]:
    """The cells that `names` were written from: those of the smallest column that has them all."""
    wanted = set(names)
    found = (values_in(cells) for cells in columns.values())
    return min((values for values in found if wanted <= values.keys()), key=len, default={})
