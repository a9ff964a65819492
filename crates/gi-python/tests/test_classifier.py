import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gilearn import Classifier

FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.mark.parametrize(
    "classes", [(True, False), (3, 7), ("ham", "spam"), ("accept", "reject"), (-1, 0, 1), "xyz"]
)
def test_labels_keep_their_type(classes, words):
    y = np.array([classes[word.count("a") % len(classes)] for word in words])
    fitted = pickle.loads(pickle.dumps(Classifier().fit(words, y)))
    predicted = fitted.predict(["a" * 12, "a" * 13])
    assert fitted.classes_.tolist() == sorted(classes)
    assert (predicted.dtype, predicted.tolist()) == (y.dtype, list(classes[:2]))


def test_an_unknown_word_gets_the_commonest_class():
    fitted = Classifier("moore").fit(["", "a", "b", "bb"], ["u", "v", "w", "w"])
    assert fitted.predict(["aaaa"]).tolist() == ["w"]


def test_a_clone_has_the_parameters_and_no_model(words, labels):
    original = Classifier("rpni", options={"prefix_closed": False}).fit(words, labels)
    twin = clone(original)
    assert is_classifier(twin)
    assert twin.get_params() == original.get_params()
    with pytest.raises(NotFittedError):
        twin.predict(["a"])


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Series, pd.DataFrame, lambda words: list(map(list, words))]
)
def test_cross_validation_takes_any_column(form, words, labels):
    assert cross_val_score(Classifier("edsm"), form(words), labels, cv=FOLDS).min() == 1


def test_a_search_goes_through_a_pipeline(words, labels):
    lower = FunctionTransformer(lambda words: [word.lower() for word in words])
    grid = {"classifier__algorithm": ["pta", "edsm"]}
    search = GridSearchCV(make_pipeline(lower, Classifier()), grid, cv=FOLDS).fit(words, labels)
    assert search.best_params_ == {"classifier__algorithm": "edsm"}
    assert search.predict(["ABBA"]).tolist() == [True]


@pytest.mark.parametrize("y", [[1, 1], [0.5, 1.7], [1, np.nan], [0, 1, 1]])
def test_wrong_labels_are_refused(y):
    with pytest.raises(ValueError, match=r"class|label|NaN"):
        Classifier().fit(["a", "b"], y)
