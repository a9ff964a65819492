"""Times `gilearn.learn` beside the library that it calls, and beside AALpy's RPNI.

Each side starts from words in memory and ends with a model. The samples are distinct binary
strings, labelled by a random DFA. Pass the cargo profile that the installed package was built with.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from aalpy.learning_algs import run_RPNI

import gilearn

MANIFEST = Path(__file__).parents[1] / "Cargo.toml"
STATES = 64
# The strings are drawn from this many times as many.
SPARSENESS = 8
# The sides take turns this often, and in each turn run this often. A time is the least of all. The
# overhead is the median over the turns, which a change in the machine's load disturbs less.
TURNS = 7
RUNS = 2

T = TypeVar("T")


class Words(NamedTuple):
    """A sample."""

    positives: list[str]
    negatives: list[str]


def draw(count: int, seed: int) -> Words:
    """`count` strings, drawn evenly from all up to some length."""
    rng = random.Random(seed)
    moves = [{symbol: rng.randrange(STATES) for symbol in "01"} for _ in range(STATES)]
    accepts = [rng.random() < 0.5 for _ in range(STATES)]
    words = Words([], [])
    for number in rng.sample(range(1, SPARSENESS * count), count):
        word = f"{number:b}"[1:]
        state = 0
        for symbol in word:
            state = moves[state][symbol]
        (words.positives if accepts[state] else words.negatives).append(word)
    return words


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds that `work` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def time_package(
    algorithm: str, positives: Sequence[Sequence[object]], negatives: Sequence[Sequence[object]]
) -> tuple[float, gilearn.Model]:
    """The best of some calls, and the model."""
    runs = [
        timed(lambda: gilearn.learn(positives, negatives, algorithm=algorithm)) for _ in range(RUNS)
    ]
    return min(runs, key=lambda run: run[0])


def build_library_side(profile: str) -> str:
    """The path of the program that `library.rs` is."""
    command = ["cargo", "build", "--manifest-path", str(MANIFEST), "--bench", "library"]
    command += ["--profile", profile, "--message-format", "json-render-diagnostics"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    paths = (json.loads(line).get("executable") for line in output.splitlines())
    return str(next(filter(None, paths)))


def beside_library(program: str, algorithm: str, form: str, words: Words, file: Path) -> str:
    """A row of the first table."""
    positives, negatives = (
        part if form == "strings" else [list(map(int, word)) for word in part] for part in words
    )
    package = []
    library = []
    for _ in range(TURNS):
        seconds, model = time_package(algorithm, positives, negatives)
        package.append(seconds)
        command = [program, algorithm, form, str(RUNS), str(file)]
        whole, learning, states = subprocess.check_output(command, text=True).split()
        library.append((float(whole), float(learning)))
        if int(states) != model.state_count:
            raise SystemExit(f"the library has {states} states, and the package {model!r}")
    whole_job, learning_alone = map(min, zip(*library, strict=True))
    ours, theirs, part = (f"{1000 * s:.0f} ms" for s in (min(package), whole_job, learning_alone))
    ratios = (own / other[0] for own, other in zip(package, library, strict=True))
    overhead = statistics.median(ratios) - 1
    return f"| `{algorithm}`, {form} | {ours} | {theirs} | {overhead:+.1%} | {part} |"


def beside_aalpy(words: Words) -> str:
    """The comparison with AALpy, in a sentence."""
    data = [(tuple(word), True) for word in words.positives]
    data += [(tuple(word), False) for word in words.negatives]
    theirs, automaton = timed(lambda: run_RPNI(data, "dfa", print_info=False))
    ours, model = time_package("rpni", *words)
    is_same = gilearn.from_aalpy(automaton).difference(model) is None
    return (
        f"RPNI on {len(data):,} strings: gilearn {1000 * ours:.1f} ms, AALpy {theirs:.2f} s, "
        f"{theirs / ours:.0f} times as long; {'the same' if is_same else 'another'} language."
    )


def main() -> None:
    """Prints the figures as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--strings", type=int, default=500_000)
    parser.add_argument("--aalpy-strings", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    program = build_library_side(arguments.profile)
    words = draw(arguments.strings, arguments.seed)
    print(f"| {arguments.strings:,} words | gilearn | Library | Overhead | Its learning alone |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sample.txt")
        rows = [f"{word}\t1\n" for word in words.positives]
        file.write_text("".join(rows + [f"{word}\t0\n" for word in words.negatives]))
        for algorithm, form in [("rpni", "strings"), ("rpni", "tokens"), ("edsm", "strings")]:
            print(beside_library(program, algorithm, form, words, file), flush=True)
    print()
    print(beside_aalpy(draw(arguments.aalpy_strings, arguments.seed)))


if __name__ == "__main__":
    main()
