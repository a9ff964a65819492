"""Rules that predict a column of some tables."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _files, _frames, _native, _options
from ._names import Values
from ._warnings import warn

Tables = str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]

# The name of a table that is given alone.
_ONLY_TABLE = "data"


def _open(data: Tables, target: str) -> tuple[_native.Tables, dict[str, _frames.Columns]]:
    """The tables, and the cells of those that are data frames."""
    if isinstance(data, (str, os.PathLike)):
        _files.protect(_native.Tables.files(data))
        return _native.Tables.read(data, target), {}
    frames = data if isinstance(data, Mapping) else {_ONLY_TABLE: data}
    if not all(map(_frames.is_frame, frames.values())):
        raise TypeError("tables are a path, a data frame, or a dict of data frames by name")
    cells = {str(name): _frames.columns_of(frame) for name, frame in frames.items()}
    texts = [(name, _frames.to_csv(columns)) for name, columns in cells.items()]
    return _native.Tables.parse(texts), cells


class RuleList:
    """Rules in order, of which the first that holds gives a row its class. `print` shows them.

    Its methods take tables as `learn_table_rules` does. They need only the columns that the rules
    name.

    Attributes:
        report: The keys that were found, the role of each column, and the scores in training.
    """

    __module__ = "gilearn"

    def __init__(self, text: str) -> None:
        self.report: dict[str, Any] = {}
        self._native = _native.RuleList(text)
        self._classes = Values()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> RuleList:
        """Reads rules that were saved as Prolog. Their classes are strings."""
        return cls(_native.read_text(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the rules as Prolog, or as a query if the extension is `.sql`.

        The file is replaced whole or not at all, and never if it was read as data.
        """
        is_sql = os.fspath(path).lower().endswith(".sql")
        _files.save(path, self.to_sql() if is_sql else self._native.text())

    @property
    def target(self) -> str:
        """The column that it predicts, as `TABLE.COLUMN`."""
        return self._native.target()

    def to_sql(self) -> str:
        """One `SELECT`, for SQLite, of each row's key and predicted class."""
        return self._native.sql()

    def predict(self, tables: Tables) -> list[Any]:
        """The class of each row of the target's table, in order."""
        classes, _ = self._native.predict(_open(tables, self.target)[0])
        return [self._classes.of(name) for name in classes]

    def explain(self, tables: Tables) -> list[int]:
        """For each row, the position of the rule that gives its class, from 0."""
        return self._native.predict(_open(tables, self.target)[0])[1]

    def score(self, tables: Tables) -> dict[str, Any]:
        """The `"accuracy"` and the `"confusion"`, on the rows that have a class."""
        scores: dict[str, Any] = json.loads(self._native.score(_open(tables, self.target)[0]))
        for cell in scores["confusion"]:
            cell["class"] = self._classes.of(cell["class"])
            cell["predicted"] = self._classes.of(cell["predicted"])
        return scores

    def __repr__(self) -> str:
        return f"<gilearn.RuleList: {self.target}, rules={self._native.rule_count()}>"

    def __str__(self) -> str:
        return self._native.text().removesuffix("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleList, (self._native.text(),), {"report": self.report, "_classes": self._classes}


def learn_table_rules(
    tables: Tables,
    target: str,
    *,
    keys: str | Iterable[str] | None = None,
    not_keys: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    use: str | Iterable[str] | None = None,
    max_rules: int | None = None,
    max_conditions: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    max_steps: int | None = None,
    threads: int | None = None,
) -> RuleList:
    """Learns rules that predict a column, from its table and from those that keys join to it.

    Args:
        tables: A data frame, a dict of data frames by name, or the path of a SQLite file, a CSV
            file or a folder of CSV files.
        target: The column to predict, as `TABLE.COLUMN`. An only table need not be named.
        keys: Primary keys as `TABLE.COLUMN`, and foreign ones as `TABLE.COLUMN=PARENT.COLUMN`,
            where they are not found.
        not_keys: Columns that are no keys, whatever their names or the schema say.
        ignore: Tables and columns to leave out.
        use: Columns to test, though they look like ids or free text.
        max_rules: The most rules.
        max_conditions: The most conditions in a rule.
        seed: The seed of every random choice.
        time_limit: Stop learning after this many seconds, with the best rules so far.
        max_steps: Stop after this many steps. Unlike a time limit, it is repeatable.
        threads: How many threads to learn on; all cores by default.
    """
    if not isinstance(target, str):
        raise TypeError(f"target is the name of a column, not {type(target).__name__}")
    limits = _options.limits(time_limit, max_steps, threads)
    options = {
        "keys": _options.texts(keys),
        "not_keys": _options.texts(not_keys),
        "ignore": _options.texts(ignore),
        "use": _options.texts(use),
        "max_rules": max_rules,
        "max_conditions": max_conditions,
        "seed": seed,
    }
    native, cells = _open(tables, target)
    learned, report = native.learn(target, _options.to_json(options), limits)
    rules = RuleList(learned.text())
    rules.report = json.loads(report)
    for table, columns in cells.items():
        for column, values in columns.items():
            if f"{table}.{column.strip()}" == rules.target:
                classes = _frames.values_in(values)
                rules._classes = Values(classes)
                if respelled := sorted(rules.report["classes"].keys() - classes.keys()):
                    warn(f"the classes are read as numbers or dates, such as {respelled[0]!r}")
    return rules
