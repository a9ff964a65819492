"""A classifier of words for scikit-learn."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

try:
    import numpy as np
    from numpy.typing import NDArray
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError as error:
    raise ImportError("gilearn.Classifier needs scikit-learn: pip install scikit-learn") from error

from . import _native, _words
from ._learn import learn
from ._names import text_of


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies words with an automaton.

    `X` is a list, an array, a series or a one-column frame of words. Each is a string or a
    sequence of tokens. The parameters are those of `learn`.

    Args:
        algorithm: One of `algorithms()`. More than two classes need the default, `"patterns"`,
            `"recurrent"` or `"moore"`.
        noise: The share of the labels that may be wrong.
        k: The symbols of context, for a learner that has some.
        time_limit: The most seconds that `fit` learns for.
        random_state: The seed.
        threads: How many threads `fit` uses; all cores by default.
        options: Any other options of `learn`.

    Attributes:
        classes_: The distinct labels, in order.
        model_: The `Model`. Of two classes it accepts the one that reads as positive, such as
            `"normal"`, or else the second. Of more, it gives a position in `classes_`.
    """

    __module__ = "gilearn"

    def __init__(
        self,
        algorithm: str | None = None,
        *,
        noise: float | None = None,
        k: int | None = None,
        time_limit: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
        threads: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.noise = noise
        self.k = k
        self.time_limit = time_limit
        self.random_state = random_state
        self.threads = threads
        self.options = options

    def fit(self, X: Iterable[Any], y: Iterable[Any]) -> Classifier:
        """Learns from words and their labels."""
        words = _words.list_of("X", X)
        targets = column_or_1d(y, warn=True)
        check_classification_targets(targets)
        classes, codes = np.unique(targets, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"a classifier needs two classes or more, but y has {len(classes)}")
        accepted = 0 if _native.verdict_of(text_of(classes[0])) else 1
        given: dict[str, Any] = {"noise": self.noise, "k": self.k, **(self.options or {})}
        self.model_ = learn(
            words,
            labels=codes == accepted if len(classes) == 2 else codes,
            algorithm=self.algorithm,
            seed=self._seed(),
            time_limit=self.time_limit,
            threads=self.threads,
            **given,
        )
        self.classes_: NDArray[Any] = classes
        self._accepted = accepted
        self._commonest = int(np.bincount(codes).argmax())
        return self

    def predict(self, X: Iterable[Any]) -> NDArray[Any]:
        """The class of each word; the commonest one where the model does not know."""
        check_is_fitted(self, "model_")
        words = _words.list_of("X", X)
        if self.model_.kind == "pfa":
            strange = {alarm["trace"] for alarm in self.model_.alarms(words)}
            answers: list[Any] = [position not in strange for position in range(len(words))]
        else:
            answers = self.model_.predict(words)
        codes = np.array([self._code(answer) for answer in answers], dtype=np.intp)
        return self.classes_[codes]

    def _code(self, answer: int | None) -> int:
        if answer is None:
            return self._commonest
        if len(self.classes_) > 2:
            return answer
        return self._accepted if answer else 1 - self._accepted

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(np.iinfo(np.int32).max))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags
