"""Threads, signals and forks. Each test that could hang runs in a process of its own."""

import subprocess
import sys

import pytest

PRELUDE = """
import multiprocessing, os, random, signal, sys, threading, time
import gilearn

rng = random.Random(0)
words = sorted({f"{rng.getrandbits(24):b}" for _ in range(2000)})
noise = [rng.random() < 0.5 for _ in words]
"""


def run(program, folder):
    command = [sys.executable, "-c", PRELUDE + program]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    "call",
    [
        "gilearn.learn(words, labels=noise, time_limit=600)",
        "os.mkfifo('pipe'); gilearn.learn(gilearn.Sample('pipe'))",
    ],
)
def test_ctrl_c_stops_the_work(call, tmp_path):
    # The timer's thread can send its signal only if the interpreter is released.
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    busy = True
    while busy:
        before = time.process_time()
        time.sleep(0.1)
        busy = time.process_time() - before > 0.005
    print(gilearn.learn(["a"]).accepts("a"))
"""
    assert run(program, tmp_path) == "True"


def test_a_forked_child_has_threads(tmp_path):
    program = """
def work(n):
    return gilearn.cross_validate(words[:200], labels=noise[:200], algorithm="edsm", threads=n)

before = work(None)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, [None, 1, 3]) == [before] * 3)
"""
    assert run(program, tmp_path) == "True"


def test_a_time_limit_gives_the_best_model_so_far(tmp_path):
    program = """
model = gilearn.learn(words, labels=noise, time_limit=0.05)
print(model.report["stop"], model.predict(words) == noise)
print({"numpy", "pandas", "polars", "sklearn", "aalpy"} & sys.modules.keys())
"""
    assert run(program, tmp_path) == "time-limit True\nset()"
