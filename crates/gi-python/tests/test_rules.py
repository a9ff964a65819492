import pickle
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gilearn
from gilearn import GiWarning, RuleList, Theory

COLOURS = [("Ann's", "red"), ("b", "red"), ("c", "blue"), ("d", "green"), ("e", "red")]
RIPE = "ripe(A) :- colour(A,red)."


@pytest.fixture(scope="module")
def ripe():
    return gilearn.learn_rules({"ripe": ["Ann's", "b"]}, "ripe(c). ripe(d)", {"colour": COLOURS})


@pytest.mark.parametrize(
    "background",
    [
        "colour('Ann''s',red). colour(b,red). colour(c,blue). % a comment",
        ["colour('Ann''s',red)", "% a comment", "colour(b,red).", ("colour", "c", "blue")],
        {("colour", *row) for row in COLOURS},
        {"colour": pd.DataFrame(COLOURS)},
        {"colour": pl.DataFrame(COLOURS, orient="row")},
        {"colour": np.array(COLOURS)},
    ],
)
def test_every_form_of_facts_gives_the_same_rule(background):
    theory = gilearn.learn_rules([("ripe", "Ann's"), ("ripe", "b")], ["ripe(c)"], background)
    assert theory.clauses == [RIPE]


def test_a_theory_remembers_its_background(ripe):
    for theory in (ripe, pickle.loads(pickle.dumps(ripe))):
        assert theory.predict([("ripe", "e"), "ripe(c)"]) == [True, False]
        assert theory.score()["accuracy"] == 1
    assert ripe.predict([]) == []
    assert ripe.predict("ripe(c)", background="colour(c,red).") == [True]
    assert ripe.explain("ripe(e)")[0]["proof"] == {"clauses": [RIPE], "facts": ["colour(e,red)"]}
    assert ripe.score("ripe(e). ripe(c).", ["ripe(b)"])["true_positives"] == 1


def test_a_loaded_theory_needs_a_background(ripe, tmp_path):
    ripe.save(tmp_path / "ripe.pl")
    theory = Theory.load(tmp_path / "ripe.pl")
    assert theory.predict({"ripe": ["b", "c"]}, background={"colour": COLOURS}) == [True, False]
    with pytest.raises(TypeError, match="background="):
        theory.predict("ripe(b)")


def test_answers_are_pythons_values():
    theory = Theory("value(X,Y) :- has(X,Y).")
    values = ["Ann's", -3, 2.5, [1, "a"]]
    background = {"has": [(np.int64(key), value) for key, value in enumerate(values)]}
    questions = [("value", key, None) for key in range(5)]
    assert theory.classify(questions, background=background) == [*values, None]


def test_answers_never_change_their_order():
    theory = Theory("p(X) :- a(X). q(X) :- a(X).")
    assert theory.predict("q(1). q(2).", background="a(2).") == [False, True]
    with pytest.raises(ValueError, match="one predicate at a time"):
        theory.predict("q(1). p(2).", background="a(2).")


def test_a_task_is_read_and_protected(examples, tmp_path):
    task = shutil.copytree(examples / "ilp/family", tmp_path / "family")
    theory = gilearn.learn_rules(str(task))
    assert theory.predict("ancestor(bea,hana). ancestor(hana,bea).") == [True, False]
    assert Theory(str(theory)).score(task=task)["accuracy"] == 1
    with pytest.raises(FileExistsError):
        theory.save(task / "bk.pl")


def test_an_empty_theory_says_why():
    with pytest.warns(GiWarning, match="nothing was learned"):
        theory = gilearn.learn_rules("p(a).", "p(b).", "q(a). q(b).")
    assert theory.predict("p(a)") == [False]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["no/such/task"], FileNotFoundError, "no/such/task"),
        (["p(a).", "p(b).", "missing.pl"], FileNotFoundError, "missing.pl"),
        (["p(a).", "p(b).", "q(a"], ValueError, "background: line 1"),
        ([[], [], "q(a)."], ValueError, "no examples"),
        ([("p", "a")], TypeError, r"positives\[0\]: a fact is written"),
        ([[("ann", "bob"), ("cy", "di")]], ValueError, "different predicates"),
        ([[(1, 2)]], TypeError, "starts with a name"),
        ([[("p", None)]], ValueError, "cannot hold None"),
        (["p(a).", None, {"q": [np.nan]}], ValueError, "cannot hold nan"),
        ([pd.DataFrame({"p": ["a"]})], TypeError, "name of its predicate"),
    ],
)
def test_wrong_facts_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        gilearn.learn_rules(*arguments)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_frames_give_what_their_files_give(read, examples):
    folder = examples / "tables/shop"
    frames = {file.stem: read(file) for file in sorted(folder.glob("*.csv"))}
    expected = gilearn.learn_table_rules(folder, "customers.tier")
    rules = gilearn.learn_table_rules(frames, "customers.tier")
    assert str(rules) == str(expected)
    assert rules.predict(frames) == expected.predict(folder)
    assert rules.score(frames) == expected.report["training"]


@pytest.fixture(scope="module")
def people():
    return pd.DataFrame({"age": [age // 2 for age in range(120)]}).eval("old = age >= 40")


def test_classes_keep_their_type_and_their_rows(people):
    rules = pickle.loads(pickle.dumps(gilearn.learn_table_rules(people, "old")))
    predicted = rules.predict(pd.DataFrame({"age": [55, None, 3]}))
    assert (len(predicted), predicted[0], predicted[2]) == (3, True, False)


def test_respelled_classes_are_pointed_out(people):
    with pytest.warns(GiWarning, match="such as '10'"):
        gilearn.learn_table_rules(people.assign(old=np.where(people.old, "10%", "5%")), "old")


def test_rules_are_saved_as_prolog_or_sql(people, tmp_path):
    rules = gilearn.learn_table_rules(people, "old")
    rules.save(tmp_path / "rules.pl")
    rules.save(tmp_path / "rules.sql")
    expected = list(map(str, people.old))
    assert RuleList.load(tmp_path / "rules.pl").predict(people) == expected
    with closing(sqlite3.connect(tmp_path / "people.db")) as database:
        people.to_sql("data", database, index=False)
        rows = database.execute((tmp_path / "rules.sql").read_text()).fetchall()
    assert [row[-1] for row in rows] == expected
    assert rules.predict(tmp_path / "people.db") == people.old.tolist()
    with pytest.raises(FileExistsError):
        rules.save(tmp_path / "people.db")


def test_wrong_tables_are_refused(people, tmp_path):
    with pytest.raises(ValueError, match='no column "young"'):
        gilearn.learn_table_rules(people, "young")
    with pytest.raises(FileNotFoundError):
        gilearn.learn_table_rules(tmp_path / "none.csv", "old")
    with pytest.raises(TypeError, match="data frame"):
        gilearn.learn_table_rules({"age": [1]}, "age")
