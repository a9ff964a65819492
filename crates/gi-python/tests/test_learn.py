import enum
import io
import math
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gilearn
from gilearn import GiWarning, Sample

POSITIVES = ["", "b", "aa", "aab", "aba", "baa", "bb", "aaaa"]
NEGATIVES = ["a", "ab", "ba", "aaa", "abb", "bab"]
TRACES = [
    [("coin", 1), ("coin", 0), ("push", 2), ("push", None), ("coin", 1), ("push", 2)],
    [("push", None), ("coin", 1), ("push", 2), ("coin", 1), ("coin", 0), ("coin", 0)],
    [("coin", 1), ("push", 2), ("push", None), ("push", None)],
]


def test_the_default_learner_generalises(words, labels):
    positives = [word for word, label in zip(words, labels, strict=True) if label]
    model = gilearn.learn(positives, set(words) - set(positives))
    assert (model.kind, model.state_count, model.report["algorithm"]) == ("dfa", 2, "search")
    assert model.accepts("ab" * 20)
    assert "ab" * 21 not in model
    assert not model.accepts("aac")


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        set,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        lambda words: np.array(words).reshape(-1, 1),
        lambda words: pd.DataFrame({"x": words}),
        lambda words: [list(word) for word in words],
        lambda words: (iter(word) for word in words),
        lambda words: [np.array(list(word)) for word in words],
        lambda words: dict.fromkeys(words).keys(),
    ],
)
def test_every_collection_gives_the_same_model(form, even):
    model = gilearn.learn(form(POSITIVES), form(NEGATIVES), algorithm="rpni")
    assert model.difference(even) is None


class Letter(enum.Enum):
    A = "first"
    B = "second"


@pytest.mark.parametrize(
    ("a", "b"),
    [(10, 2), (np.int64(10), np.uint8(2)), (True, False), (0.5, 2.0), Letter, ((1, 2), (1,))],
)
def test_symbols_keep_their_values(a, b):
    def spell(words):
        return [[a if letter == "a" else b for letter in word] for word in words]

    model = gilearn.learn(spell(POSITIVES), spell(NEGATIVES), algorithm="rpni")
    assert set(model.alphabet) == {a, b}
    assert model.predict(spell(["abbab", "bbbab"])) == [True, False]


def test_equal_numbers_are_one_symbol():
    model = gilearn.learn([[1, 1.0], [True, np.int8(1)], []], [[1]], algorithm="rpni")
    assert model.alphabet == [1]
    assert all(map(model.accepts, [np.ones(4), [True, True], "11", (np.True_, 1)]))


def test_many_tokens_stay_apart():
    tokens = [f"t{number}" for number in range(500)]
    model = gilearn.learn([tokens, list(range(1000, 1500))], algorithm="pta")
    assert len(model.alphabet) == 1000
    assert model.accepts(tokens)
    assert model.accepts(" ".join(tokens))


def test_a_string_is_taken_as_it_is():
    odd = [" a", "a ", "# a", "", "ε", "a\tb", "a\nb", "\0"]
    model = gilearn.learn(odd, algorithm="pta")
    assert model.predict([*odd, "a"]) == [True] * len(odd) + [False]


def test_accents_are_one_symbol():
    model = gilearn.learn(["cafe\u0301"], algorithm="pta")
    assert model.predict(["caf\xe9", "cafe\u0301"]) == [True, True]


@pytest.mark.parametrize(
    ("yes", "no"), [(True, False), (1, 0), (1, -1), (1.0, 0.0), ("normal", "Anomaly")]
)
def test_two_sided_labels_give_an_acceptor(yes, no, words, labels, even):
    model = gilearn.learn(words, labels=np.where(labels, yes, no), algorithm="rpni")
    assert model.difference(even) is None


def test_labels_may_be_a_column(words, labels, even):
    assert gilearn.learn(words, labels=np.c_[labels], algorithm="rpni") == even


def test_other_labels_are_classes(words):
    classes = [word.count("a") % 3 - 1 for word in words]
    model = gilearn.learn(words, labels=classes, algorithm="moore")
    assert model.predict(["a" * 9, "a" * 10, "a" * 11]) == [-1, 0, 1]
    assert model.score(words, labels=classes)["accuracy"] == 1
    with pytest.raises(ValueError, match="rpni does not learn from classes"):
        gilearn.learn(words, labels=classes, algorithm="rpni")


def test_a_label_can_be_named_as_positive(words, labels, even):
    names = ["ham" if label else "spam" for label in labels]
    model = gilearn.learn(Sample(words, positive="ham"), labels=names, algorithm="rpni")
    assert model.difference(even) is None
    with pytest.raises(ValueError, match="positive="):
        even.score(words, labels=names)


@pytest.mark.filterwarnings("ignore:the traces do not vouch")
@pytest.mark.parametrize("form", [list, iter, lambda trace: [list(step) for step in trace]])
def test_pairs_give_a_mealy_machine(form):
    model = gilearn.learn([[], *map(form, TRACES)])
    assert (model.kind, model.state_count) == ("mealy", 2)
    assert model.run(["coin", "coin", "push", "push"]) == [1, 0, 2, None]
    assert model.score(TRACES)["accuracy"] == 1
    with pytest.raises(TypeError, match="use run"):
        model.accepts(["coin"])


def test_steps_may_be_written(examples):
    file = examples / "turnstile.txt"
    model = gilearn.learn(file.read_text().splitlines(), algorithm="mealy")
    assert model.difference(gilearn.learn(file)) is None


def test_a_moore_trace_may_open_with_its_initial_output():
    trace = [(None, "off"), ("flip", "on"), ("flip", "off"), ("flip", "on")]
    model = gilearn.learn([trace], algorithm="moore")
    assert model.predict([[], ["flip"] * 7]) == ["off", "on"]


def test_positives_alone_give_probabilities():
    model = gilearn.learn(["ab"] * 75 + ["ac"] * 25, algorithm="alergia", smoothing=0)
    assert model.log_probabilities(["ac", "ba"]) == [pytest.approx(-2), -math.inf]
    assert model.next_events(["a", "ab"]) == [("b", pytest.approx(0.75)), (None, 1)]


def test_anomalies_raise_alarms():
    model = gilearn.learn(["ab" * (1 + size % 4) for size in range(200)], false_alarms=0.02)
    usual, odd = model.anomaly_scores(["abab", "abba"])
    assert usual < model.threshold < odd
    assert [alarm["trace"] for alarm in model.alarms(["abab", "abba"])] == [1]
    assert model.explain(["abba"])[0]["trace"] == 0
    assert model.score(["abab"], ["abba"])["auc"] == 1


def test_alarms_cut_a_list_into_the_models_windows():
    model = gilearn.learn(Sample(["abc" * 100], window=3), algorithm="alergia")
    alarms = model.alarms(["abc" * 5, "abcabcaacabc"])
    assert {(alarm["trace"], alarm["window"]) for alarm in alarms} >= {(1, 6)}
    assert all(alarm["trace"] == 1 for alarm in alarms)


def test_an_expression_is_for_python():
    pattern = gilearn.learn_regex([f"ID-{number * 7919 % 10000:04}" for number in range(40)])
    assert isinstance(pattern, re.Pattern)
    assert pattern.match("ID-0042")
    assert not pattern.match("ID-0042\n")


def test_files_are_read_under_any_name(examples):
    path = examples / "parity.txt"
    expected = gilearn.learn(path, algorithm="rpni")
    assert expected.score(path)["accuracy"] == 1
    with path.open("rb") as file:
        for source in [Sample(str(path)), file, io.StringIO(path.read_text())]:
            assert gilearn.learn(source, algorithm="rpni").difference(expected) is None


def test_a_log_takes_compiled_expressions():
    log = io.StringIO("7 open a\n8 open b\n7 close a\n")
    pattern = re.compile(r"(?P<id>\d+) (?P<event>.*)")
    model = gilearn.learn(Sample(log, pattern=pattern, mask=re.compile(" (.)$")))
    assert model.alphabet == ["close *", "open *"]
    with pytest.raises(ValueError, match="flags"):
        Sample(log, mask=re.compile("a", re.IGNORECASE))


def test_cross_validation_holds_words_out(words, labels):
    scores = gilearn.cross_validate(words, labels=labels, algorithm="pta", folds=3)
    assert (scores["strings"], scores["true_positives"]) == (len(words), 0)


def test_warnings_point_at_the_caller(even):
    with pytest.warns(GiWarning, match="no negative string") as caught:
        gilearn.learn(["a"], algorithm="rpni")
    assert caught[0].filename == __file__
    with pytest.warns(GiWarning, match="does not know 1 symbol: c"):
        even.predict(["c"])
    with pytest.warns(GiWarning, match="line feed"):
        gilearn.learn(io.StringIO("ab\nabab\n").readlines())


def test_wrong_labels_are_named(words, labels):
    flipped = [label != (word == "abab") for word, label in zip(words, labels, strict=True)]
    with pytest.warns(GiWarning, match=r"labels of 1 row\n  row \d+: abab"):
        assert gilearn.learn(words, labels=flipped, max_errors=1).state_count == 2


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["abc"], TypeError, "not one string"),
        ([["a"], "b"], TypeError, "negatives must be a list"),
        ([None], TypeError, "must be a list"),
        ([{"a": True}], TypeError, "for a dict"),
        ([[]], ValueError, "no labelled string"),
        ([[], []], ValueError, "no labelled string"),
        ([["a", None]], ValueError, r"positives\[1\]: the word is missing"),
        ([["a"], pd.Series(["b", None])], ValueError, r"negatives\[1\]: the word is missing"),
        ([[101, 110]], TypeError, "dtype=str"),
        ([[["a", math.nan]]], ValueError, "missing"),
        ([[["a", pd.NA]]], ValueError, "missing"),
        ([[{"a", "b"}]], TypeError, "not a set"),
        ([[[["a"]]]], TypeError, "needs a hash"),
        ([[[object()]]], TypeError, "only its address"),
        ([[[1, "1"]]], ValueError, "both are written 1"),
        ([[["open", "close"], "open"]], TypeError, "some words are strings"),
        ([["\ud800"]], ValueError, "surrogates"),
        ([["a", "b"], ["a"]], ValueError, '"a"'),
        ([["a", "b"], [True, False]], TypeError, "labels="),
        ([["0", "1", "00"], ["1", "0", "1"]], ValueError, "labels="),
        ([["a", "b", "aa", "bb"], ["spam", "ham"] * 2], ValueError, "labels="),
        ([[("ab", True), ("a", False)]], TypeError, r"pairs \(word, label\)"),
        ([[(("a", "b"), "x")]], TypeError, r"pairs \(word, label\)"),
        ([[[("a", "x")], ["ax"]]], TypeError, r"traces\[1\]: a step is a pair"),
        ([[[("a", "x")], [("a", "y")]]], ValueError, "noise="),
    ],
)
def test_a_wrong_sample_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        gilearn.learn(*arguments)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"algorithm": "rnpi"}, ValueError, "they are search"),
        ({"algorithm": "mealy"}, ValueError, "no outputs"),
        ({"algorithm": "rpni", "alpha": 0.1}, ValueError, "alpha is not an option of rpni"),
        ({"nosie": 0.1}, TypeError, "unexpected keyword argument 'nosie'"),
        ({"noise": 5}, ValueError, "noise must be from 0 to 0.5"),
        ({"k": "2"}, TypeError, "k: "),
        ({"k": -1}, ValueError, "k: "),
        ({"alpha": math.nan}, ValueError, "alpha"),
        ({"seed": -1}, ValueError, "seed"),
        ({"threads": 0}, ValueError, "threads"),
        ({"time_limit": math.nan}, ValueError, "time_limit"),
        ({"labels": [1]}, ValueError, "2 words, but 1 labels"),
        ({"labels": [1, None]}, ValueError, r"labels\[1\] is missing"),
        ({"labels": [1, 0], "negatives": ["c"]}, TypeError, "not both"),
    ],
)
def test_a_wrong_option_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        gilearn.learn(["a", "b"], **options)


def test_a_wrong_file_is_refused(tmp_path):
    path = tmp_path / "sample.txt"
    with pytest.raises(FileNotFoundError) as caught:
        gilearn.learn(path)
    assert caught.value.filename == str(path)
    with pytest.raises(IsADirectoryError):
        gilearn.learn(tmp_path)
    path.write_bytes(b"ab\t1\n\xff\t0\n")
    with pytest.raises(ValueError, match=r"sample\.txt: line 2"):
        gilearn.learn(path)
    with pytest.raises(TypeError, match="given alone"):
        gilearn.learn(path, path)
