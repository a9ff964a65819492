"""Learn finite automata and logic rules from examples.

>>> import gilearn
>>> model = gilearn.learn(["", "aa", "aaaa"], ["a", "aaa"], algorithm="rpni")
>>> model.accepts("aaaaaa")
True

`learn` gives a `Model` of strings or traces, and `explore` one of a running object. `learn_rules`
gives a `Theory` in Prolog, and `learn_table_rules` a `RuleList` for a column of some tables.
`Classifier` is for scikit-learn, and is the only name that needs it.
"""

from typing import TYPE_CHECKING

from . import _native
from ._aalpy import from_aalpy
from ._explore import explore
from ._learn import algorithms, cross_validate, learn, learn_regex
from ._model import Model, load, loads
from ._samples import Sample
from ._tables import RuleList, learn_table_rules
from ._theory import Theory, learn_rules
from ._warnings import GiWarning

if TYPE_CHECKING:
    from ._classifier import Classifier as Classifier
else:

    def __getattr__(name: str) -> type:
        if name != "Classifier":
            raise AttributeError(f"module 'gilearn' has no attribute {name!r}")
        from ._classifier import Classifier

        return Classifier


__version__ = _native.VERSION
__all__ = [
    "GiWarning",
    "Model",
    "RuleList",
    "Sample",
    "Theory",
    "algorithms",
    "cross_validate",
    "explore",
    "from_aalpy",
    "learn",
    "learn_regex",
    "learn_rules",
    "learn_table_rules",
    "load",
    "loads",
]
