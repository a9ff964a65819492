import doctest
import re
import shutil

import pytest
import tomllib

import gilearn


@pytest.mark.parametrize("page", ["docs/python.md", "crates/gi-python/README.md"])
def test_the_page_is_true(page, repository, examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^```.*", "", (repository / page).read_text(encoding="utf-8"))
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted > 0
    assert results.failed == 0


def test_the_packages_example_is_true():
    assert doctest.testmod(gilearn) == (0, 3)


def test_both_ways_to_install_give_one_package(repository):
    root, crate = (
        tomllib.loads((repository / folder / "pyproject.toml").read_text())
        for folder in (".", "crates/gi-python")
    )
    assert (root["project"], root["build-system"]) == (crate["project"], crate["build-system"])
