"""Learning automata from examples."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native, _options
from ._model import Model
from ._names import Names, Values, text_of
from ._samples import Data, Intake, Labels, Steps

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_NOISE = 0.5


class Options(TypedDict, total=False):
    """The options of `gi learn`. One that the learner would ignore is refused."""

    k: int | None
    noise: float | None
    max_errors: int | None
    prefix_closed: bool
    stochastic: bool
    false_alarms: float | None
    no_threshold: bool
    keep_outliers: bool
    enumerate: int | None
    morphism: str | None
    tier: Iterable[Any]
    accepted_tails: bool
    alpha: float | None
    smoothing: float | None
    semi_incremental: bool
    batch: int | None
    passes: int | None
    nondeterministic: bool
    population: int | None
    proportion: float | None
    evaluations: int | None
    crossover_rate: float | None
    mutation_rate: float | None
    descent_rate: float | None


def algorithms() -> dict[str, str]:
    """The name of each learner of automata, with a line on what it does."""
    return dict(_native.algorithms())


def _prepare(algorithm: str | None, seed: int, options: Options) -> tuple[_native.Learner, Intake]:
    name = None if algorithm is None else str(algorithm).lower()
    if name is not None and name not in algorithms():
        raise ValueError(f"no learner is called {algorithm!r}; they are {', '.join(algorithms())}")
    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    if "noise" in given and "max_errors" in given:
        raise ValueError("give noise or max_errors, not both")
    if "noise" in given:
        given["noise"] = {"share": _options.number("noise", given["noise"], _MAX_NOISE)}
    if "max_errors" in given:
        given["noise"] = {"errors": _options.count("max_errors", given.pop("max_errors"))}
    if "tier" in given:
        given["tier"] = [text_of(symbol) for symbol in given["tier"]]
    learner = _native.Learner(name, _options.to_json(given), _options.count("seed", seed))
    intake = Intake(learner.reader, Names(), Names(outputs=True))
    intake.labels = Labels.CLASSES if name == "moore" else Labels.EITHER
    if name in ("mealy", "moore"):
        intake.steps = Steps.ALWAYS
    elif name is None and {key for key, value in given.items() if value} <= {"noise"}:
        intake.steps = Steps.IF_PAIRS
    return learner, intake


def learn(
    positives: Data,
    negatives: Iterable[Any] | None = None,
    *,
    labels: Iterable[Any] | None = None,
    algorithm: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Model:
    """Learns an automaton.

    A word is a string, whose symbols are its characters, or a sequence of tokens, such as strings
    or numbers. A trace is a list of pairs `(input, output)`, and gives a Mealy machine.

    Args:
        positives: The words to accept, or traces. Or the whole sample, as a `pathlib.Path`, a
            data frame or a `Sample`.
        negatives: The words to reject.
        labels: In place of negatives, a label for each word. True and False, 1 and 0 and the like
            give an acceptor, and other classes a Moore machine.
        algorithm: One of `algorithms()`. By default it is the best one for the sample.
        seed: The seed of every random choice.
        time_limit: Stop learning after this many seconds, with the best model so far.
        threads: How many threads to use; all cores by default. The model does not depend on it.
        **options: Those of `gi learn`, with `_` for `-`. `noise=0.02` lets that share of the labels
            be wrong, `stochastic=True` learns probabilities, and `k` is the symbols of context.

    Raises:
        TypeError: An argument is of the wrong kind, or unknown.
        ValueError: The sample is empty, malformed or contradictory, or an option does not fit.
        OSError: A file cannot be read.
    """
    limits = _options.limits(time_limit, None, threads)
    learner, intake = _prepare(algorithm, seed, options)
    native, report = learner.learn(intake.read(positives, negatives, labels), limits)
    symbols = intake.symbols.values or intake.cells(native.alphabet())
    names = [name for name in native.outputs() if name is not None]
    outputs = (intake.outputs.values or intake.cells(names)) if names else {}
    return Model(native, Values(symbols), Values(outputs), json.loads(report))


def learn_regex(
    positives: Data,
    negatives: Iterable[str] | None = None,
    *,
    keep_outliers: bool = False,
    time_limit: float | None = None,
) -> re.Pattern[str]:
    """Learns a short regular expression, anchored at both ends, that matches no negative.

    Unless `keep_outliers`, a few positives that are unlike the rest are left out, with a warning.
    """
    model = learn(
        positives, negatives, algorithm="regex", keep_outliers=keep_outliers, time_limit=time_limit
    )
    return re.compile(model.to_regex())


def cross_validate(
    positives: Data,
    negatives: Iterable[Any] | None = None,
    *,
    labels: Iterable[Any] | None = None,
    folds: int = 10,
    algorithm: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """The scores of a learner on held-out parts of a sample. The arguments are those of `learn`."""
    limits = _options.limits(time_limit, None, threads)
    learner, intake = _prepare(algorithm, seed, options)
    folds = _options.count("folds", folds, 2, 2**16 - 1)
    rows = intake.read(positives, negatives, labels)
    scores: dict[str, Any] = json.loads(learner.cross_validate(rows, folds, limits))
    return scores
