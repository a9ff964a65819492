"""A learned automaton."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from typing import Any

from . import _files, _native, _options, _words
from ._names import Values
from ._samples import Data, Intake, Labels, Steps

_KINDS = {
    "dfa": "DFA",
    "nfa": "NFA",
    "pfa": "probabilistic automaton",
    "mealy": "Mealy machine",
    "moore": "Moore machine",
}
_MAX_DRAWN_STATES = 60


class Model:
    """An automaton of any kind, as `learn`, `explore`, `load` and `from_aalpy` give it.

    It never changes, and may be pickled and shared between threads. `print` lists its states, and
    a notebook draws it. Wherever a method takes `data`, that is a list of words, a path, a data
    frame or a `Sample`.

    Attributes:
        report: What the learner had to say, as the command's `--json` gives it.
    """

    __module__ = "gilearn"

    def __init__(
        self,
        native: _native.Model,
        symbols: Values | None = None,
        outputs: Values | None = None,
        report: dict[str, Any] | None = None,
    ) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError("a Model comes from gilearn.learn, gilearn.load or gilearn.loads")
        self._native = native
        self._symbols = symbols or Values()
        self._outputs = outputs or Values()
        self.report = report or {}

    @property
    def kind(self) -> str:
        """`"dfa"`, `"nfa"`, `"pfa"` (probabilistic), `"mealy"` or `"moore"`."""
        return self._native.kind()

    @property
    def state_count(self) -> int:
        """The number of states. They are numbered from 0."""
        return self._native.state_count()

    @property
    def alphabet(self) -> list[Any]:
        """The symbols that it reads."""
        return [self._symbols.of(name) for name in self._native.alphabet()]

    @property
    def initial_states(self) -> list[int]:
        """The states that it starts in. Only an NFA has several."""
        return self._native.initial_states()

    @property
    def accepting_states(self) -> list[int]:
        """The states in which a word may end."""
        return self._native.accepting_states()

    @property
    def transitions(self) -> list[tuple[int, Any, int]]:
        """Each `(state, symbol, next state)`. A word that needs a missing one is rejected."""
        steps = self._native.transitions()
        return [(state, self._symbols.of(name), target) for state, name, target in steps]

    @property
    def outputs(self) -> list[Any]:
        """The output of each transition of a Mealy machine, or of each state of a Moore machine."""
        return [self._outputs.of(name) for name in self._native.outputs()]

    @property
    def threshold(self) -> float | None:
        """The anomaly score above which a trace raises an alarm, if the model has one."""
        return self._native.threshold()

    def accepts(self, word: str | Iterable[Any]) -> bool:
        """Whether it accepts one word: a string, or a sequence of symbols.

        A symbol that the model does not know rejects the word. If the model's symbols are tokens,
        a string is cut at its blanks. A probabilistic model accepts what is possible without
        smoothing.
        """
        if self._has_outputs():
            raise TypeError(f"a {_KINDS[self.kind]} gives outputs, not verdicts: use run")
        names = self._symbols.names()
        is_accepted = self._native.accepts(word, names)
        if not is_accepted and names.values:
            _words.check_one_word(names.values.values(), self._native.alphabet())
        return is_accepted

    def __contains__(self, word: str | Iterable[Any]) -> bool:
        return self.accepts(word)

    def run(self, word: str | Iterable[Any]) -> Any:
        """What `predict` gives for one word."""
        return self.predict([word])[0]

    def predict(self, data: Data) -> list[Any]:
        """An answer for each word or trace, in order.

        An acceptor gives True or False, and a probabilistic model an anomaly score. A Moore
        machine gives the class of the word, and a Mealy machine a list with an output for each
        input. None stands where a machine does not know.
        """
        if self.kind == "pfa":
            return self.anomaly_scores(data)
        if not self._has_outputs():
            return self._native.verdicts(self._rows(data))
        answers = json.loads(self._native.predict(self._rows(data)))
        if self.kind == "moore":
            return [self._outputs.of(name) for name in answers]
        return [[self._outputs.of(name) for name in names] for names in answers]

    def trace_ids(self, data: Data) -> list[Any]:
        """The id of each row that `predict` answers; else its position, or its line in a file."""
        intake = self._intake(self._native.reader_to_predict)
        return intake.ids(self._native.ids(intake.read(data)))

    def score(
        self,
        positives: Data,
        negatives: Iterable[Any] | None = None,
        *,
        labels: Iterable[Any] | None = None,
        score: str = "balanced",
        false_alarms: float | None = None,
    ) -> dict[str, Any]:
        """Rates and counts on a sample, which is given as to `learn`.

        The main rate is `"accuracy"`, or `"perplexity"` for a probabilistic model. With negatives
        such a model also gets `"auc"`, and the share that it `"detected"` by its anomaly `score`
        when it may flag the share `false_alarms` of the positives.
        """
        if false_alarms is not None:
            false_alarms = _options.number("false_alarms", false_alarms, 1)
        intake = self._intake(self._native.reader_to_score)
        intake.labels = Labels.CLASSES if self.kind == "moore" else Labels.VERDICTS
        intake.steps = Steps.ALWAYS if self._has_outputs() else Steps.NEVER
        rows = intake.read(positives, negatives, labels)
        scores: dict[str, Any] = json.loads(self._native.score(rows, score, false_alarms))
        for cell in scores.get("confusion", []):
            cell["class"] = intake.outputs.values.get(cell["class"], cell["class"])
            cell["predicted"] = self._outputs.of(cell["predicted"])
        return scores

    def anomaly_scores(self, data: Data, *, score: str = "balanced") -> list[float]:
        """How strange each trace is, in bits.

        `score` is `"balanced"`, `"mean"`, `"max"`, `"rms"` or `"total"`.
        """
        return self._native.anomaly_scores(self._rows(data), score)

    def log_probabilities(self, data: Data) -> list[float]:
        """The probability of each word, as its logarithm to base 2."""
        return self._native.logarithms(self._rows(data))

    def next_events(self, data: Data) -> list[tuple[Any, float] | None]:
        """The likeliest event after each word, and its probability.

        The event None is the end of the word. An impossible word gets None in place of the pair.
        """
        guesses = json.loads(self._native.next_events(self._rows(data)))
        return [
            None if guess is None else (self._symbols.of(guess["symbol"]), guess["probability"])
            for guess in guesses
        ]

    def explain(self, data: Data, *, score: str = "balanced") -> list[dict[str, Any]]:
        """For each trace, its `"score"`, its `"event_scores"` and its `"first_surprise"`."""
        intake = self._intake(self._native.reader_to_predict)
        return _with_ids(self._native.explain(intake.read(data), score), intake)

    def alarms(
        self, data: Data, *, threshold: float | None = None, score: str = "balanced"
    ) -> list[dict[str, Any]]:
        """The traces whose scores are above the model's threshold, or above another.

        Each has its `"score"`, its id as `"trace"`, and a `"reason"` in words.
        """
        if threshold is not None:
            threshold = _options.number("threshold", threshold, float("inf"))
        intake = self._intake(self._native.reader_to_monitor)
        return _with_ids(self._native.alarms(intake.read(data), score, threshold), intake)

    def difference(self, other: Model) -> dict[str, Any] | None:
        """A shortest `"word"` on which two models differ, and how; None if they are equivalent."""
        if not isinstance(other, Model):
            raise TypeError(f"a Model is compared with another, not with {type(other).__name__}")
        found: dict[str, Any] | None = json.loads(self._native.difference(other._native))
        if found is not None:
            found["word"] = [self._symbols.of(name) for name in found["word"]]
        return found

    def minimize(self) -> Model:
        """The smallest deterministic model that behaves the same."""
        return Model(self._native.minimize(), self._symbols, self._outputs)

    def complete(self) -> Model:
        """A DFA for the same language, whose missing transitions lead to a rejecting sink."""
        return Model(self._native.complete(), self._symbols, self._outputs)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it in the format that the extension names, such as `.json`, `.dot` or `.svg`.

        The file is replaced whole or not at all, and never if it was read as data. JSON keeps all
        but the types of the symbols and outputs, which load as strings; a pickle keeps those too.
        """
        _files.save(path, self.to_text(_native.Model.format_of(path)))

    def to_text(self, format: str = "json") -> str:
        """What `save` writes for the extension `format`."""
        return self._native.write(format, "{}", None)

    def to_regex(self, *, dialect: str = "python", max_length: int | None = None) -> str:
        """An anchored regular expression for its language, of at most `max_length` bytes.

        `dialect` may also be `"portable"`, `"rust"`, `"pcre"`, `"javascript"` or `"grep"`.
        """
        options = _options.to_json({"dialect": dialect, "max_length": max_length})
        return self._native.write("regex", options, None).removesuffix("\n")

    def to_svg(
        self,
        counts: Data | None = None,
        *,
        max_states: int | None = None,
        hide_rare: float | None = None,
    ) -> str:
        """A drawing.

        Args:
            counts: Show how often these words take each transition.
            max_states: The most states to show, up to 60; rarer ones are folded away.
            hide_rare: Hide what is taken less than this share as often as the busiest transition.
        """
        if max_states is not None:
            _options.count("max_states", max_states, 1, _MAX_DRAWN_STATES)
        if hide_rare is not None:
            _options.number("hide_rare", hide_rare, 1)
        rows = None if counts is None else self._intake(self._native.reader_to_monitor).read(counts)
        options = _options.to_json({"max_states": max_states, "hide_rare": hide_rare})
        return self._native.write("svg", options, rows)

    def to_aalpy(self) -> Any:
        """It as AALpy's `Dfa`, `MealyMachine` or `MooreMachine`. A DFA is made complete first."""
        from ._aalpy import to_aalpy

        return to_aalpy(self)

    def _has_outputs(self) -> bool:
        return self.kind in ("mealy", "moore")

    def _intake(self, reader: Callable[[str], _native.Reader]) -> Intake:
        return Intake(reader, self._symbols.names(), self._outputs.names(outputs=True))

    def _rows(self, data: Data) -> _native.Rows:
        return self._intake(self._native.reader_to_predict).read(data)

    def _repr_svg_(self) -> str | None:
        """A notebook falls back on `repr` where there is no drawing."""
        try:
            return self.to_svg()
        except ValueError:
            return None

    def __repr__(self) -> str:
        sizes = f"states={self.state_count}, symbols={len(self._native.alphabet())}"
        return f"<gilearn.Model: {_KINDS[self.kind]}, {sizes}>"

    def __str__(self) -> str:
        return self.to_text("text").removesuffix("\n")

    def __eq__(self, other: object) -> bool:
        """Whether both save as the same JSON. `difference` compares what they do."""
        if not isinstance(other, Model):
            return NotImplemented
        return self.to_text() == other.to_text()

    def __hash__(self) -> int:
        return hash((self.kind, *self._native.alphabet()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_text("json"), self._symbols, self._outputs, self.report)


def _unpickle(text: str, symbols: Values, outputs: Values, report: dict[str, Any]) -> Model:
    return Model(loads(text)._native, symbols, outputs, report)


def _with_ids(text: str, intake: Intake) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = json.loads(text)
    for item, trace in zip(items, intake.ids([item["trace"] for item in items]), strict=True):
        item["trace"] = trace
    return items


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    alphabet: str | None = None,
    epsilon: str | None = None,
    ignore_weights: bool = False,
) -> Model:
    """Reads a model in JSON, DOT or AT&T text, a regular expression or a grammar.

    Args:
        path: The file.
        format: `"json"`, `"dot"`, `"att"`, `"regex"` or `"grammar"`; by default told from the file.
        alphabet: The characters that `.` and `[^a]` range over, in a regular expression.
        epsilon: The label that reads nothing, in AT&T text.
        ignore_weights: Read AT&T text without its weights.
    """
    options = {
        "format": format,
        "alphabet": alphabet,
        "epsilon": epsilon,
        "ignore_weights": ignore_weights,
    }
    return Model(_native.Model.parse(_native.read_text(path), path, _options.to_json(options)))


def loads(text: str, *, format: str | None = None, alphabet: str | None = None) -> Model:
    """As `load`, from the text of a model."""
    options = _options.to_json({"format": format, "alphabet": alphabet})
    return Model(_native.Model.parse(text, None, options))
