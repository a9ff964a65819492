import random
import threading

import pytest
from aalpy.SULs import AutomatonSUL
from aalpy.utils import bisimilar, generate_random_deterministic_automata

import gilearn


class Stack:
    def reset(self):
        self.items = []
        return True

    def step(self, action):
        assert threading.current_thread() is threading.main_thread()
        if action == "pop":
            self.items[-1:] = []
        elif len(self.items) < 2:
            self.items.append(action)
        return self.items


class Parity:
    def reset(self):
        self.total = 0
        return True

    def step(self, number):
        self.total += number
        return self.total % 2 == 0


def test_inputs_and_outputs_are_the_objects_own():
    model = gilearn.explore(Stack(), [1, 2, "pop"])
    assert model.state_count == 7
    assert model.run([1, 2, 1, "pop"]) == [[1], [1, 2], [1, 2], [1]]


def test_a_reset_gives_the_first_verdict():
    model = gilearn.explore(Parity(), range(3), machine="dfa")
    assert model.predict([[], [1, 2], [1, 0, 1]]) == [True, False, True]


def test_a_log_spares_the_second_run(tmp_path):
    log = tmp_path / "log.csv"
    assert gilearn.explore(Parity(), [1, 2], log=log).report["cost"] > 0
    assert gilearn.explore(Parity(), [1, 2], log=log).report["cost"] == 0


def test_earlier_traces_are_answers():
    model = gilearn.explore(Parity(), [1], traces=[[(1, False), (1, True)]], max_cost=0)
    assert model.run([1]) == [False]
    assert model.report["stop"] == "step-limit"


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_the_objects_exception_comes_through(error):
    class Broken(Parity):
        def step(self, number):
            raise error(number)

    with pytest.raises(error):
        gilearn.explore(Broken(), [1])


@pytest.mark.parametrize(
    ("system", "inputs", "options", "error", "message"),
    [
        (Parity, [1], {}, TypeError, "instance"),
        (object(), [1], {}, TypeError, "reset"),
        (Parity(), "12", {}, TypeError, "not one string"),
        (Parity(), [], {}, ValueError, "no inputs"),
        (Parity(), [1], {"machine": "nfa"}, ValueError, "mealy"),
        (Stack(), [1, 2], {"max_states": 2}, ValueError, "max_states"),
    ],
)
def test_a_wrong_system_is_refused(system, inputs, options, error, message):
    with pytest.raises(error, match=message):
        gilearn.explore(system, inputs, **options)


@pytest.fixture(params=["dfa", "mealy", "moore"])
def kind(request):
    return request.param


@pytest.fixture
def automaton(kind):
    random.seed(0)
    return generate_random_deterministic_automata(
        kind,
        num_states=6,
        input_alphabet_size=3,
        output_alphabet_size=3,
        custom_input_alphabet=[1, 2, 10],
    )


def test_machines_go_to_aalpy_and_back(automaton):
    assert bisimilar(gilearn.from_aalpy(automaton).to_aalpy(), automaton)


def test_aalpys_system_is_explored(kind, automaton):
    class Counted(AutomatonSUL):
        open_queries = 0

        def pre(self):
            assert self.open_queries == 0
            self.open_queries += 1
            super().pre()

        def post(self):
            self.open_queries -= 1

    system = Counted(automaton)
    model = gilearn.explore(system, [1, 2, 10], machine=kind, extra_states=2)
    assert model.difference(gilearn.from_aalpy(automaton)) is None
    assert system.open_queries == 0


def test_aalpy_gets_a_complete_dfa():
    dfa = gilearn.learn(["ab"], algorithm="pta").to_aalpy()
    assert dfa.execute_sequence(dfa.initial_state, "abb") == [False, True, False]
