import copy
import os
import pickle
from xml.etree import ElementTree

import pytest

import gilearn


@pytest.mark.parametrize("extension", ["json", "dot", "att", "regex", "grammar"])
def test_a_saved_model_loads(extension, even, tmp_path):
    path = tmp_path / f"model.{extension}"
    even.save(path)
    assert gilearn.load(str(path)).difference(even) is None
    assert gilearn.loads(even.to_text(extension), format=extension).difference(even) is None


def test_a_pickle_keeps_values_and_the_report():
    model = gilearn.learn([[], [10], [10, 10]], labels=[0, 2.5, 0], algorithm="moore")
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert twin in {model}
        assert (twin.alphabet, twin.run([10] * 3), twin.report) == ([10], 2.5, model.report)


def test_a_sample_is_never_saved_over(tmp_path):
    sample = tmp_path / "sample.txt"
    sample.write_text("aa\t1\na\t0\n")
    model = gilearn.learn(sample, algorithm="rpni")
    (tmp_path / "soft.json").symlink_to(sample)
    os.link(sample, tmp_path / "hard.json")
    for name in ("sample.txt", "soft.json", "hard.json"):
        with pytest.raises(FileExistsError, match="read as data"):
            model.save(tmp_path / name)
    assert sample.read_text() == "aa\t1\na\t0\n"


def test_a_failed_save_leaves_the_file(tmp_path, even):
    path = tmp_path / "model.regex"
    path.write_text("old")
    with pytest.raises(ValueError, match="has outputs"):
        gilearn.learn(["", "a"], labels=["u", "v"], algorithm="moore").save(path)
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        even.save(path)
    with pytest.raises(FileNotFoundError):
        even.save(tmp_path / "nowhere" / "model.json")
    with pytest.raises(ValueError, match="the extensions are json"):
        even.save(tmp_path / "model.pkl")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_broken_model_is_refused(tmp_path):
    path = tmp_path / "model.json"
    with pytest.raises(FileNotFoundError):
        gilearn.load(path)
    path.write_text('{"format": ')
    with pytest.raises(ValueError, match=r"model\.json"):
        gilearn.load(path)


def test_a_notebook_gets_a_drawing():
    drawing = gilearn.learn([["<b>", "&"]])._repr_svg_()
    assert "<b>" in "".join(ElementTree.fromstring(drawing).itertext())


def test_its_parts_are_listed(even):
    assert (even.initial_states, even.accepting_states) == ([0], [0])
    assert even.transitions == [(0, "a", 1), (0, "b", 0), (1, "a", 0), (1, "b", 1)]


def test_a_difference_is_a_shortest_word(even):
    other = gilearn.loads("^b*$")
    assert even != other
    assert even.difference(other) == {"word": ["a", "a"], "accepted_by": 0}


def test_questions_must_suit_the_model(even):
    assert even.predict([]) == []
    with pytest.raises(TypeError, match="no probabilities"):
        even.anomaly_scores(["a"])
    with pytest.raises(TypeError, match="not one string"):
        even.predict("ab")
    with pytest.raises(TypeError, match="predict takes a list"):
        even.accepts(["aa", "b"])
    with pytest.raises(ValueError, match="missing"):
        even.accepts(None)
