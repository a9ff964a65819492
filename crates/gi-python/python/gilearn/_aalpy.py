"""Machines to and from AALpy's."""

from typing import Any

from . import _native
from ._model import Model
from ._names import Names, Values


def to_aalpy(model: Model) -> Any:
    """See `Model.to_aalpy`."""
    from aalpy import automata

    if model.kind == "pfa":
        raise TypeError("AALpy has no probabilistic automaton with these meanings")
    if model.kind == "mealy":
        kind = automata.MealyMachine
        states = [automata.MealyState(f"s{number}") for number in range(model.state_count)]
        for (state, symbol, _), output in zip(model.transitions, model.outputs, strict=True):
            states[state].output_fun[symbol] = output
    elif model.kind == "moore":
        kind = automata.MooreMachine
        states = [automata.MooreState(f"s{at}", output) for at, output in enumerate(model.outputs)]
    else:
        # AALpy raises an error on a missing transition.
        model = model.complete()
        kind = automata.Dfa
        accepting = set(model.accepting_states)
        states = [automata.DfaState(f"s{at}", at in accepting) for at in range(model.state_count)]
    for state, symbol, target in model.transitions:
        states[state].transitions[symbol] = states[target]
    return kind(states[model.initial_states[0]], states)


def from_aalpy(automaton: Any) -> Model:
    """The reachable part of AALpy's `Dfa`, `MealyMachine` or `MooreMachine`, as a `Model`."""
    from aalpy import automata

    if not isinstance(automaton, (automata.Dfa, automata.MealyMachine, automata.MooreMachine)):
        kind = type(automaton).__name__
        raise TypeError(f"expected a Dfa, a MealyMachine or a MooreMachine, not {kind}")
    symbols = Names()
    outputs = Names(outputs=True)
    states = [automaton.initial_state]
    numbers = {id(automaton.initial_state): 0}
    steps = []
    for number, state in enumerate(states):
        for symbol, target in state.transitions.items():
            if id(target) not in numbers:
                numbers[id(target)] = len(states)
                states.append(target)
            steps.append((number, symbols.name(symbol), numbers[id(target)]))
    if isinstance(automaton, automata.Dfa):
        native = _native.dfa(steps, [bool(state.is_accepting) for state in states])
    elif isinstance(automaton, automata.MooreMachine):
        native = _native.moore(steps, [outputs.name(state.output) for state in states])
    else:
        answers = [state.output_fun[symbol] for state in states for symbol in state.transitions]
        native = _native.mealy(steps, [outputs.name(answer) for answer in answers], len(states))
    return Model(native, Values(symbols.values), Values(outputs.values))
