"""Every predictor fails on a sequence hardly more complex than itself, so no simple one learns all that is simple."""

import math
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from levinscope.engine.core.jit import Floats, Ints
from levinscope.engine.core.jobs import Work
from levinscope.engine.labs.lab import Lab, Plot, Report, Row, seed_setting, setting
from levinscope.engine.labs.models.diagonal import PRIMITIVES, TablePredictor, adversary_of, mistakes
from levinscope.engine.labs.models.program_mixture import Mixture, cells_setting, enumerate_writers, shortest_of_each
from levinscope.engine.labs.seeds import seeds_of, seeds_setting
from levinscope.engine.machine.prefix_code import tape_bits
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.machine.settings import Machine

Part = Generator[Report, None, Report]  # it yields the report as it grows, and returns it with a finding

MIXTURE = Plot("Against a mixture of programs", "bits seen", "wrong guesses")
LENGTHS = Plot("An adversary is barely longer", "bits of the predictor", "bits of its adversary")
LANGUAGE = Plot("Against a language model", "tokens seen", "total log loss, in bits")
ZEROS = Plot("Against “always 0”", "bits seen", "wrong guesses")

HOSTILE, WRITTEN, RANDOM = "its adversary", "a program's output", "control: coin flips"
TEXT, COMPLEX = "control: fresh text", "random bits, then zeros"
MEMORIES = range(1, 6)  # of the table predictors, in bits; a longer one's table would not fit in a cell
STEPS_PER_BIT = 150  # enough to find the last digit of the longest table
TRAINING_TOKENS = 20_000
PEAKEDNESS = 0.1  # the Dirichlet parameter of the text's odds; the smaller, the easier to predict
MARKS = 10  # points on a curve


@dataclass(frozen=True)
class Settings:
    length: int = setting(100, 8, 400, "of each sequence")
    vocabulary: int = setting(27, 2, 200, "the language model's tokens")
    cells: int = cells_setting()
    seeds: int = seeds_setting()
    seed: int = seed_setting()


def _with_totals(report: Report, plot: Plot, series: str, by_seed: list[Ints] | list[Floats]) -> Report:
    for seen in np.unique(np.linspace(0, len(by_seed[0]) - 1, MARKS + 1, dtype=int)).tolist():
        report = report.plus_median(plot, series, seen, (totals[seen] for totals in by_seed))
    return report


def _range_of(by_seed: list[Ints]) -> str:
    ends = [totals[-1] for totals in by_seed]
    return f"{min(ends)} to {max(ends)}" if min(ends) < max(ends) else f"{ends[0]}"


def against_zeros(report: Report, settings: Settings) -> Report:
    """The simplest predictor learns sequences of any complexity, so long as they end in zeros."""
    start = settings.length // 2
    sequences = [np.random.default_rng(seed).integers(2, size=start) for seed in seeds_of(settings)]
    wrong = [mistakes(lambda _: 0, np.pad(each, (0, settings.length - start))) for each in sequences]
    hostile = mistakes(lambda _: 0, adversary_of(lambda _: 0, settings.length))
    report = _with_totals(_with_totals(report, ZEROS, HOSTILE, [hostile]), ZEROS, COMPLEX, wrong)
    return report.saying(
        f"“Always 0” makes {max(each[-1] - each[start] for each in wrong)} more mistakes once {start} random bits "
        f"have given way to zeros, and {hostile[-1]} on 111…"
    )


def language_losses(settings: Settings, seed: int) -> tuple[Floats, Floats]:
    """A bigram model is trained on a random Markov source. These are its losses on fresh text, and on its adversary."""
    rng, size = np.random.default_rng(seed), settings.vocabulary
    ladders = rng.dirichlet(np.full(size, PEAKEDNESS), size).cumsum(axis=1)[:, :-1]
    text = [0]
    for chance in rng.random(TRAINING_TOKENS + settings.length):
        text.append(int(ladders[text[-1]].searchsorted(chance)))
    counts = np.full((size, size), PEAKEDNESS)
    np.add.at(counts, (text[:TRAINING_TOKENS], text[1 : TRAINING_TOKENS + 1]), 1)
    losses = -np.log2(counts / counts.sum(axis=1, keepdims=True))
    fresh, hostile = text[TRAINING_TOKENS:], [0]
    for _ in range(settings.length):
        hostile.append(int(losses[hostile[-1]].argmax()))
    return np.cumsum([0, *losses[fresh[:-1], fresh[1:]]]), np.cumsum([0, *losses[hostile[:-1], hostile[1:]]])


def against_language_model(report: Report, settings: Settings) -> Part:
    length, floor = settings.length, math.log2(settings.vocabulary)
    report = report.plus(LANGUAGE, "log₂ V a token", "theory", [0, length], [0, floor * length])
    measured = []
    for seed in seeds_of(settings):
        measured.append(language_losses(settings, seed))
        yield report
    fresh, hostile = (list(each) for each in zip(*measured, strict=True))
    return _with_totals(_with_totals(report, LANGUAGE, HOSTILE, hostile), LANGUAGE, TEXT, fresh).saying(
        f"The language model loses at least {min(each[-1] for each in hostile) / length:.1f} bits a token to its "
        f"adversary, where log₂ V is {floor:.1f}, and at most {max(each[-1] for each in fresh) / length:.1f} on text."
    )


def against_tables(report: Report, settings: Settings) -> Part:
    """Each adversary runs on the machine, and its predictor is then tried on what it wrote."""
    machine = Machine(PRIMITIVES, 3, settings.length, STEPS_PER_BIT * settings.length)
    Run((), machine).compile()
    lengths, beaten = [], 0
    for seed in seeds_of(settings):
        rng = np.random.default_rng(seed)
        for memory in MEMORIES:
            predictor = TablePredictor(memory, int(rng.integers(2**2**memory)))
            run = Run(predictor.tape(opposed=True), machine)
            run.advance(state := run.start(), machine.max_steps)
            beaten += mistakes(predictor.guess, state.weights)[-1] == settings.length
            own, hostile = (tape_bits(predictor.tape(opposed), machine.instructions) for opposed in (False, True))
            lengths.append((own, hostile))
            row = Row(LENGTHS.title, "table predictors", "scatter", own, hostile)
            yield (report := report.with_rows([row.standing_for(Program.of_cells(run.cells, machine))]))
    ends, extra = [min(lengths)[0], max(lengths)[0]], [hostile - own for own, hostile in lengths]
    return report.plus(LENGTHS, "as long", "theory", ends, ends).saying(
        f"{beaten} of {len(lengths)} table predictors, of {ends[0]:.0f} to {ends[1]:.0f} bits, are wrong every time "
        f"against a program at most {max(extra):.1f} bits longer."
    )


def against_mixture(report: Report, settings: Settings, threads: int) -> Part:
    mixture = Mixture((yield from enumerate_writers(report, settings.cells, threads)))
    choices, written, random = shortest_of_each(mixture.writers), [], []
    for seed in seeds_of(settings):
        rng = np.random.default_rng(seed)
        written.append(mixture.mistakes(choices[rng.integers(len(choices))].output[: settings.length]))
        random.append(mixture.mistakes(rng.integers(2, size=settings.length)))
        yield report
    hostile = mixture.mistakes(sequence := adversary_of(mixture.guess, settings.length))
    for series, by_seed in ((HOSTILE, [hostile]), (WRITTEN, written), (RANDOM, random)):
        report = _with_totals(report, MIXTURE, series, by_seed)
    return report.saying(
        f"In {settings.length} bits the mixture makes {_range_of(written)} mistakes on its programs, "
        f"{_range_of(random)} on coin flips, and {hostile[-1]} on {''.join(map(str, sequence[:24]))}…"
    )


def experiment(settings: Settings, threads: int) -> Work[Report]:
    yield (report := against_zeros(Report(), settings))
    report = yield from against_language_model(report, settings)
    report = yield from against_tables(report, settings)
    yield (yield from against_mixture(report, settings, threads))


LAB = Lab(
    "The adversary of any predictor",
    "Ask a predictor for its guess, and do the opposite: it is wrong every time, where coin flips fool it only half "
    "the time. That adversary is the predictor's own program plus c bits, so one that learns the output of every "
    "program of up to n bits needs about n − c itself. A language model loses at least log₂ V bits on the least likely "
    "of its V tokens. “Always 0” does learn some very complex sequences, but not all simple ones. Bars span the seeds.",
    Settings,
    (MIXTURE, LENGTHS, LANGUAGE, ZEROS),
    experiment,
    threaded=True,
)
