"""Compiled code reads past the end of an array, and wraps an integer round, without a word. Python does neither."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from levinscope.engine.kernels import NEEDS, kernels, needed_by
from levinscope.engine.methods import every_method

SCRIPT = Path(__file__).parents[1] / "every_kernel.py"


@cache
def report(switch=None):
    env = os.environ | {"NUMBA_BOUNDSCHECK": "0", "NUMBA_DISABLE_JIT": "0"} | ({switch: "1"} if switch else {})
    words = [sys.executable, SCRIPT, *([] if switch else ["--ahead"])]
    done = subprocess.run(words, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("switch", ["NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT"])
def test_every_kernel_gives_the_same_results_with(switch):
    compiled, checked = report(), report(switch)
    assert (compiled["checks_bounds"], checked["checks_bounds"]) == (False, True)
    assert checked["unused"] == []
    assert checked["results"] == compiled["results"]


def test_compiling_ahead_misses_no_kernel():
    assert report()["not_compiled_ahead"] == []


def test_no_set_or_setting_has_a_kernel_compiled_again():
    assert report()["twice"] == []


def test_each_command_needs_only_uses_that_exist():
    commands = {"slim run", *(method.command for method in every_method())}
    assert set(NEEDS) <= commands
    assert {name for command in commands for name in needed_by(command)} <= set(kernels())
