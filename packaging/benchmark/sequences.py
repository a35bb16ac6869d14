"""How often Predict continues a sequence rightly, from files with a line {"id": …, "terms": […]} for each."""

import multiprocessing
import os
import random
import re
import sys
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import json_values, naming, read_text
from levinscope.engine.core.jobs import last, thread_count
from levinscope.engine.core.method import Resources
from levinscope.engine.core.text import counted
from levinscope.engine.searches.predict.methods import PREDICT

SURE = 0.9
TWO_THIRDS, ALL_BUT_ONE = "two-thirds", "all-but-one"


class Entry(msgspec.Struct):
    id: str | int
    terms: list[int]


class Trial(NamedTuple):
    id: str
    continued: bool = False  # the first explanation gives all the hidden terms
    next_is_right: bool = False  # the likeliest next value is
    sure: bool = False
    seconds: float | None = None  # until the first explanation was first right
    refusal: str = ""


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for the part sequences, which is followed by its files")
    group.add_argument("--sample", type=int, metavar="N", help="of each file, drawn by the seed; all by default")
    group.add_argument("--seed", type=int, default=0)
    limit = group.add_mutually_exclusive_group()
    limit.add_argument("--seconds", type=float, help="for each sequence; by default as in levinscope predict")
    limit.add_argument("--rounds", type=int, help="in place of seconds, for figures that repeat")
    group.add_argument("--threads", type=int, default=2, help="for each sequence; 2 by default")
    shown = "by default two thirds where every id is an A-number, and else all but one"
    group.add_argument("--shown", choices=(TWO_THIRDS, ALL_BUT_ONE), help=shown)
    group.add_argument("--failures", action="store_true", help="list the ids that went wrong")


def measure(
    files: Sequence[str],
    sample: int | None,
    seed: int,
    seconds: float | None,
    rounds: int | None,
    threads: int,
    shown: str | None,
    failures: bool,
) -> None:
    if not files:
        print("Skipped: name files of sequences, as in packaging/benchmark.sh sequences oeis.jsonl puzzles.jsonl")
        return
    if sample is not None and sample < 1:
        raise InputError(f"a sample has at least 1 sequence, not {sample}")
    entries = {file: _entries(Path(os.environ.get("CALLED_FROM", ""), file)) for file in files}
    given: dict[str, object] = {"seconds": seconds, "rounds": rounds, "seed": seed}
    settings = PREDICT.read_settings({**PREDICT.first_example, **given})
    resources = Resources(thread_count(threads))
    _load_kernels()
    budget = counted(settings.rounds, "round") if settings.rounds else f"{settings.seconds:g} s"
    print(f"Each sequence has {budget} on {resources.threads} threads, in a process of its own.")
    print("The kernels are loaded beforehand. No table is kept from one sequence for another.")
    everything: list[Trial] = []
    for file, listed in entries.items():
        from_oeis = all(re.fullmatch(r"A\d{6}", str(entry.id)) for entry in listed)
        part = shown or (TWO_THIRDS if from_oeis else ALL_BUT_ONE)
        drawn = random.Random(seed).sample(listed, sample) if sample and sample < len(listed) else listed
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            trials = list(pool.imap(partial(_tried, part=part, given=given, resources=resources), drawn))
        print(f"\n{Path(file).name}: {len(drawn):,} of {len(listed):,} sequences, shown {part.replace('-', ' ')}")
        _report(trials, part, failures)
        everything += trials
    if len(entries) > 1:
        print("\nAll files")
        _report_sure(everything, failures=False)


def _load_kernels() -> None:
    """The command does not count loading in its seconds either. What the search has cached meanwhile is forgotten."""
    last(PREDICT.work(PREDICT.read_settings({**PREDICT.first_example, "rounds": 2})))
    for name, module in list(sys.modules.items()):
        if name.startswith("levinscope.engine.searches."):
            for cached in vars(module).values():
                if hasattr(cached, "cache_clear"):
                    cached.cache_clear()


def _entries(path: Path) -> list[Entry]:
    with naming(path):
        entries = []
        for number, value in enumerate(json_values(read_text(path)), 1):
            try:
                entries.append(msgspec.convert(value, Entry, strict=False))
            except msgspec.ValidationError as error:
                raise InputError(f"sequence {number:,} needs an id and a list of whole terms ({error})") from None
            if len(entries[-1].terms) < 2:
                raise InputError(f"sequence {number:,} needs a term to show and one to hide")
        if not entries:
            raise InputError("there are no sequences")
        return entries


def _tried(entry: Entry, part: str, given: dict[str, object], resources: Resources) -> Trial:
    count = 2 * len(entry.terms) // 3 if part == TWO_THIRDS else len(entry.terms) - 1
    hidden, trial = entry.terms[count:], Trial(str(entry.id))
    try:
        settings = PREDICT.read_settings({**given, "sequence": entry.terms[:count], "terms": len(hidden)})
    except InputError as error:
        return trial._replace(refusal=str(error))
    start = time.perf_counter()
    for result in PREDICT.work(settings, resources):
        continued = any(best.continuation == hidden for best in result.explanations[:1])
        if continued and trial.seconds is None:
            trial = trial._replace(seconds=time.perf_counter() - start)
    return trial._replace(
        continued=continued,
        next_is_right=any(likeliest.value == hidden[0] for likeliest in result.next[:1]),
        sure=any(likeliest.probability >= SURE for likeliest in result.next[:1]),
    )


def _report(trials: list[Trial], part: str, failures: bool) -> None:
    goal = "all the rest" if part == TWO_THIRDS else "the last term"
    _share(f"The first explanation gives {goal}", [(each.id, each.continued) for each in trials], failures)
    _share("The likeliest next value is right", [(each.id, each.next_is_right) for each in trials], False)
    _report_sure(trials, failures)
    if times := sorted(each.seconds for each in trials if each.continued and each.seconds is not None):
        slow = times[9 * len(times) // 10]
        print(f"  Time to the first right answer: median {median(times):.2f} s, nine in ten within {slow:.2f} s")
    if refused := [each for each in trials if each.refusal]:
        print(f"  {len(refused):,} refused, and counted as wrong. {refused[0].id}: {refused[0].refusal}")


def _report_sure(trials: list[Trial], failures: bool) -> None:
    sure = [(each.id, each.next_is_right) for each in trials if each.sure]
    _share(f"Right, of next values given {SURE} or more", sure, failures)


def _share(what: str, verdicts: list[tuple[str, bool]], failures: bool) -> None:
    right, count = sum(is_right for _, is_right in verdicts), len(verdicts)
    share = f"{right / count:.1%}" if count else "-"
    print(f"  {what:<50} {share:>7}  {right:,} of {count:,}", flush=True)
    if failures and right < count:
        print("    wrong:", *(name for name, is_right in verdicts if not is_right))
