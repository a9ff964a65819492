"""Learning a running object by asking it."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal

from . import _files, _native, _options, _words
from ._model import Model
from ._names import Names, Values
from ._samples import Data, Intake, Steps

_MAX_STATES = 20_000


class Adapter:
    """An object with `reset` and `step`, as the compiled module asks it."""

    def __init__(self, system: Any, inputs: list[Any]) -> None:
        self.outputs = Names(outputs=True)
        self._system = system
        self._inputs = inputs
        self._first_output: object = None

    def reset(self) -> None:
        """Puts the system in its initial state."""
        self._first_output = self._system.reset()

    def step(self, position: int) -> str:
        """The name of the answer to the input at `position`."""
        return self.outputs.name(self._system.step(self._inputs[position]))

    def initial_output(self) -> str | None:
        """The name of the output after a reset, if there is one."""
        return None if self._first_output is None else self.outputs.name(self._first_output)

    def close(self) -> None:
        """Ends the last query."""


class SulAdapter(Adapter):
    """AALpy's system under learning, whose queries lie between `pre` and `post`."""

    _is_open = False

    def reset(self) -> None:
        self.close()
        self._system.pre()
        self._is_open = True

    def initial_output(self) -> str:
        return self.outputs.name(self._system.step(None))

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._system.post()


def _adapt(system: Any, inputs: list[Any]) -> Adapter:
    def has(*methods: str) -> bool:
        return all(callable(getattr(system, method, None)) for method in methods)

    if isinstance(system, type):
        raise TypeError(f"give an instance, {system.__name__}(), not the class")
    if has("pre", "step", "post"):
        return SulAdapter(system, inputs)
    if has("reset", "step"):
        return Adapter(system, inputs)
    raise TypeError("a system has the methods reset() and step(input), or is AALpy's SUL")


def explore(
    system: Any,
    inputs: Iterable[Any],
    *,
    machine: Literal["mealy", "moore", "dfa"] = "mealy",
    confidence: float | None = None,
    extra_states: int | None = None,
    max_states: int | None = None,
    max_cost: int | None = None,
    log: str | os.PathLike[str] | None = None,
    traces: Data | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Model:
    """Learns a model of a running object by asking it.

    The object is called on this thread, and an exception that it raises ends the run. The model's
    report has the `"cost"`, in inputs plus resets, and the `"confidence"`.

    Args:
        system: An object whose `reset()` puts it in its initial state and whose `step(input)`
            returns an output, or AALpy's `SUL`.
        inputs: The inputs to try.
        machine: The kind of model. For `"moore"` and `"dfa"`, `reset()` returns the first output.
        confidence: Stop testing at this estimated chance of being right; 0.95 by default.
        extra_states: Also prove the model right, unless the system has more states than this
            beyond it.
        max_states: Fail if the system has more states than this; 2,000 by default.
        max_cost: Stop after this many inputs plus resets, with the last hypothesis.
        log: Keep every answer in this CSV file, and go on from those that it has. An output that
            is only in the file comes back as a string.
        traces: Take these earlier traces of the system as answers.
        seed: The seed of the tests.
        time_limit: Stop after this many seconds, with the last hypothesis.
    """
    limits = _options.limits(time_limit, max_cost, None)
    if confidence is not None:
        _options.number("confidence", confidence, 1)
    if max_states is not None:
        _options.count("max_states", max_states, 1, _MAX_STATES)
    options = {
        "machine": machine,
        "seed": seed,
        "confidence": confidence,
        "extra_states": extra_states,
        "max_states": max_states,
    }
    symbols = Names()
    named = {symbols.name(value): value for value in _words.list_of("inputs", inputs)}
    adapter = _adapt(system, list(named.values()))
    rows = None
    if traces is not None:
        reader = _native.Learner("mealy", "{}", 0).reader
        rows = Intake(reader, symbols, adapter.outputs, steps=Steps.ALWAYS).read(traces)
    try:
        native, report = _native.explore(
            adapter, list(named), _options.to_json(options), log, rows, limits
        )
    finally:
        _files.protect([] if log is None else [log])
        adapter.close()
    return Model(native, Values(named), Values(adapter.outputs.values), json.loads(report))
