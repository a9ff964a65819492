"""Learning and applying rules in Prolog."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from . import _files, _native, _options
from ._facts import Facts, is_path, to_prolog

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Bias(TypedDict, total=False):
    """The limits on a theory, which take the place of a task's own."""

    max_variables: int | None
    max_literals: int | None
    max_clauses: int | None
    noise: float | None
    min_positives: int | None
    negation: bool
    inequality: bool
    recursion: bool
    closed_world: bool
    bottom_depth: int | None


class _Texts(NamedTuple):
    background: str
    positives: str
    negatives: str


def _open(source: str | os.PathLike[str] | _Texts, *, to_score: bool = False) -> _native.Task:
    if isinstance(source, _Texts):
        return _native.Task.parse(*source)
    task = _native.Task.read(source, to_score)
    _files.protect(task.sources())
    return task


class Theory:
    """Prolog clauses, as `learn_rules` gives them or as you write them. `print` shows them.

    A learned theory remembers its background. Its methods take another as `background`, or the
    path of a whole `task`; a theory that was written or loaded needs one of these. Examples and
    backgrounds have any of the forms that `learn_rules` takes.

    Attributes:
        report: What the learner had to say, as the command's `--json` gives it.
    """

    __module__ = "gilearn"

    def __init__(self, text: str) -> None:
        self.report: dict[str, Any] = {}
        self._text = text
        self._native = _native.Theory(text)
        self._source: str | _Texts | None = None
        self._task: _native.Task | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Theory:
        """Reads a file of Prolog clauses."""
        return cls(_native.read_text(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the clauses. The file is replaced whole or not at all, and never if it is data."""
        _files.save(path, self._text)

    @property
    def clauses(self) -> list[str]:
        """The text of each clause."""
        return self._native.clauses()

    def predict(
        self,
        examples: Facts,
        *,
        background: Facts | None = None,
        task: str | os.PathLike[str] | None = None,
    ) -> list[bool]:
        """Whether it derives each example. They are of one predicate."""
        return [answer["holds"] for answer in self._ask(examples, background, task)]

    def classify(
        self,
        examples: Facts,
        *,
        background: Facts | None = None,
        task: str | os.PathLike[str] | None = None,
    ) -> list[Any]:
        """The first answer to each example, such as `"class(cod, X)"` or `("class", "cod", None)`.

        An answer is the value of the variable, a tuple for several, or None if there is none.
        """
        answers = (answer["class"] for answer in self._ask(examples, background, task))
        return [tuple(found) if len(found) > 1 else next(iter(found), None) for found in answers]

    def explain(
        self,
        examples: Facts,
        *,
        background: Facts | None = None,
        task: str | os.PathLike[str] | None = None,
    ) -> list[dict[str, Any]]:
        """For each example, whether it `"holds"`, and a `"proof"` with its clauses and facts."""
        return self._ask(examples, background, task, explain=True)

    def score(
        self,
        positives: Facts | None = None,
        negatives: Facts | None = None,
        *,
        background: Facts | None = None,
        task: str | os.PathLike[str] | None = None,
    ) -> dict[str, Any]:
        """The `"accuracy"`, with other rates and counts.

        Without examples it is scored on those of the task: its held-out `"part"`, if it has one.
        """
        examples = None
        if positives is not None or negatives is not None:
            texts = (to_prolog("positives", positives), to_prolog("negatives", negatives))
            labelled = zip(texts, (True, False), strict=True)
            examples = [(text, label) for text, label in labelled if text.strip()]
        if examples == [] or (examples is None and background is not None):
            raise ValueError("there are no examples to score against")
        if examples is None and task is None and isinstance(self._source, str):
            task = self._source
        own = self._context(background, task, to_score=examples is None)
        scores: dict[str, Any] = json.loads(self._native.score(own, examples))
        return scores

    def _ask(
        self,
        examples: Facts,
        background: Facts | None,
        task: str | os.PathLike[str] | None,
        *,
        explain: bool = False,
    ) -> list[dict[str, Any]]:
        text = to_prolog("examples", examples, is_question=True)
        own = self._context(background, task)
        return json.loads(self._native.predict(own, text, explain)) if text.strip() else []

    def _context(
        self,
        background: Facts | None,
        task: str | os.PathLike[str] | None,
        *,
        to_score: bool = False,
    ) -> _native.Task:
        if background is not None and task is not None:
            raise TypeError("give background or task, not both")
        if task is not None:
            return _open(task, to_score=to_score)
        if background is not None:
            if not self.clauses:
                raise ValueError("the theory has no clauses")
            return _native.Task.for_theory(to_prolog("background", background), self._native)
        if self._task is None:
            if self._source is None:
                raise TypeError("the theory was not learned here, so give background= or task=")
            self._task = _open(self._source)
        return self._task

    def __repr__(self) -> str:
        return f"gilearn.Theory({' '.join(self.clauses)!r})"

    def __str__(self) -> str:
        return self._text.removesuffix("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return Theory, (self._text,), {"report": self.report, "_source": self._source}


def learn_rules(
    positives: Facts,
    negatives: Facts | None = None,
    background: Facts | None = None,
    *,
    algorithm: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    max_steps: int | None = None,
    threads: int | None = None,
    **bias: Unpack[Bias],
) -> Theory:
    """Learns Prolog clauses that derive the positive examples from a background.

    Each of the three is Prolog text; or the path of a file; or a list of facts, each written
    `"parent(ann, bob)"` or `("parent", "ann", "bob")`; or a dict from a predicate to its rows,
    which are a list of tuples or a data frame.

    Args:
        positives: The examples to derive. A path alone is a whole task, as `gi ilp learn` reads it.
        negatives: The examples not to derive.
        background: Facts and rules, with Aleph's modes if you have some.
        algorithm: `"portfolio"`, which is the default, `"programs"`, `"contrast"`, `"foil"`,
            `"beam"` or `"genetic"`.
        seed: The seed of every random choice.
        time_limit: Stop learning after this many seconds, with the best theory so far.
        max_steps: Stop after this many steps of about 10 ns. Unlike a time limit, it is repeatable.
        threads: How many threads to learn on; all cores by default.
        **bias: Limits such as `max_literals=3`, `noise=0.1`, `recursion=True`, `negation=True`,
            or `closed_world=True`, which takes every other atom of the target as negative.
    """
    limits = _options.limits(time_limit, max_steps, threads)
    source: str | _Texts
    if negatives is None and background is None and is_path(positives):
        source = os.path.abspath(positives)
    else:
        source = _Texts(
            to_prolog("background", background),
            to_prolog("positives", positives),
            to_prolog("negatives", negatives),
        )
    task = _open(source)
    seed = _options.count("seed", seed)
    native, text, report = task.learn(algorithm, _options.to_json(bias), seed, limits)
    theory = Theory(text)
    theory.report = json.loads(report)
    theory._native = native
    theory._source = source
    theory._task = task
    return theory
