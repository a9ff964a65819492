import datetime

import pandas as pd
import polars as pl
import pytest

import gilearn
from gilearn import GiWarning, Sample


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def frame(request):
    return request.param


def test_a_row_is_a_word(frame, words, labels, even):
    data = frame({"label": labels, "word": words})
    assert gilearn.learn(data, algorithm="rpni").difference(even) is None
    assert even.predict(data) == labels
    assert even.score(data)["accuracy"] == 1


def test_columns_can_be_named(frame, words, labels, even):
    data = frame({"u": words, "v": ["ham" if label else "spam" for label in labels], "w": words})
    sample = Sample(data, string_column="u", label_column="v", positive="ham")
    with pytest.warns(GiWarning, match="ignored: w"):
        assert gilearn.learn(sample, algorithm="rpni").difference(even) is None
    with pytest.raises(ValueError, match="string_column="):
        gilearn.learn(data)


def test_cells_are_not_trimmed_or_dropped(frame):
    words = [" a", "", "# a", 'a,"b"', "word", "100%"]
    model = gilearn.learn(frame({"word": words}), algorithm="pta")
    assert model.predict(frame({"x": [*words, "a"]})) == [True] * len(words) + [False]


def test_a_cell_may_hold_tokens(frame):
    data = frame({"tokens": [[10, 2], [], [10]], "label": [1, 1, 0]})
    assert gilearn.learn(data, algorithm="pta").predict([[10, 2], [10]]) == [True, False]
    text = Sample(frame({"text": ["go on"]}), format="tokens")
    assert gilearn.learn(text).alphabet == ["go", "on"]


def test_events_are_grouped_and_ordered(frame):
    times = [datetime.datetime(2024, 1, 1, hour) for hour in (3, 2, 1, 4)]
    data = frame({"case": [7, 8, 7, 8], "event": [500, 200, 200, 404], "time": times})
    model = gilearn.learn(data, algorithm="pta")
    assert model.alphabet == [200, 404, 500]
    assert model.predict([[200, 500], [500, 200]]) == [True, False]
    assert model.trace_ids(data) == [7, 8]


def test_a_frame_gives_what_its_file_gives(examples):
    path = examples / "shop.csv"
    expected = gilearn.learn(path, algorithm="alergia").to_text()
    for data in (pd.read_csv(path), pl.read_csv(path), pd.read_csv(path, index_col=0)):
        assert gilearn.learn(data, algorithm="alergia").to_text() == expected


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({"word": ["a", None], "label": [1, 0]}, ValueError, r"word\[1\]: the word is missing"),
        ({"word": ["a", "b"], "label": [1, None]}, ValueError, r"labels\[1\] is missing"),
        ({"word": [101, 11], "label": [1, 0]}, TypeError, "dtype=str"),
        ({"id": [1, 1, 2], "event": ["a", None, "b"]}, ValueError, "line 2"),
        ({"id": [1, None, 1], "event": ["a", "b", "c"]}, ValueError, "line 2"),
        ({"pos": ["ab"], "neg": ["a"]}, ValueError, "string_column="),
        ({"word": [], "label": []}, ValueError, "no labelled string"),
    ],
)
def test_a_gap_is_refused(frame, columns, error, message):
    with pytest.raises(error, match=message):
        gilearn.learn(frame(columns))
