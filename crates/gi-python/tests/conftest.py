import itertools
from pathlib import Path

import pytest

import gilearn


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def examples(repository):
    return repository / "examples"


@pytest.fixture(scope="session")
def words():
    """Every word over a and b of up to six symbols."""
    return ["".join(word) for size in range(7) for word in itertools.product("ab", repeat=size)]


@pytest.fixture(scope="session")
def labels(words):
    return [word.count("a") % 2 == 0 for word in words]


@pytest.fixture(scope="session")
def even(words, labels):
    """The words with an even number of a."""
    return gilearn.learn(words, labels=labels, algorithm="rpni")
