"""Rebuilds assets/prior.json from a file of sequences: uv run python packaging/learn_prior.py FILE

The file has one JSON object a line, with a list of `terms`. With `--compare`, it learns nothing, and counts how many
of the file's sequences equal costs, the guessed costs and the learnt ones each continue rightly.
"""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path

from levinscope.engine.machine.compiler.tapes import tapes_of
from levinscope.engine.machine.settings import Machine
from levinscope.engine.searches.propose.algebra.rational import linear_recurrences
from levinscope.engine.searches.propose.bank.prior import FILE, GUESSED, Prior, learnt_prior, prior_from
from levinscope.engine.searches.propose.formulas import of_index as formulas
from levinscope.engine.searches.propose.formulas import recurrences, triangles
from levinscope.engine.searches.propose.formulas.fits import Fit
from levinscope.engine.searches.propose.formulas.fitting import Form, fitted
from levinscope.engine.searches.propose.proposal import Terms
from levinscope.engine.searches.propose.tapes.confirming import Confirmer

CREDIT = "Learnt from The On-Line Encyclopedia of Integer Sequences (https://oeis.org), under CC BY-SA 4.0."
MACHINE = Machine("extended", work_tape=64)
EQUAL: Prior = dict.fromkeys(GUESSED, 4)
BATCH = 40  # sequences of one length that share the banks of formulas and triangles
SHARED_SLICES = 4


def shown(terms: Terms) -> Terms:
    return terms[: 2 * len(terms) // 3]


def not_linear(sequences: Sequence[Terms]) -> list[Terms]:
    """The prior should serve the sequences that algebra misses."""
    return [terms for terms in sequences if len(terms) >= 6 and not _is_linear(terms)]


def _is_linear(terms: Terms) -> bool:
    """A true recurrence stays the same when more terms are shown."""
    return any(sketch in linear_recurrences(terms) for sketch in linear_recurrences(shown(terms))[:1])


def right_fits(sequences: Sequence[Terms], prior: Prior) -> dict[Terms, Fit]:
    """For each sequence that has one, the cheapest fit to its first two thirds that also gives the rest."""
    best: dict[Terms, Fit] = {}
    for terms, form, fit in _fits(sequences, prior):
        if (terms not in best or fit < best[terms]) and _writes(form.whole_sketch(fit), terms):
            best[terms] = fit
    return best


def _fits(sequences: Sequence[Terms], prior: Prior) -> Iterator[tuple[Terms, Form, Fit]]:
    for _, alike in groupby(sorted(sequences, key=len), key=len):
        while batch := list(islice(alike, BATCH)):
            targets = [(), *map(shown, batch)]  # the first target would get more effort than the others
            for form in (formulas.forms(targets)[0], triangles.forms(targets)[0]):
                for index, fit in chain.from_iterable(islice(fitted(form, prior), SHARED_SLICES)):
                    yield batch[index - 1], form, fit
    for terms in sequences:
        forms = recurrences.forms([shown(terms)])
        for form in forms[:2] + forms[3:4]:  # orders 1 and 2, and binary digits
            for _, fit in next(fitted(form, prior), []):
                yield terms, form, fit


def _writes(sketch: str, terms: Terms) -> bool:
    confirmer = Confirmer(terms[: MACHINE.weight_count], MACHINE, 0)
    return any(confirmer.confirmed(cells) for cells in tapes_of(sketch, MACHINE)[:1])


def write_prior(fits: Sequence[Fit]) -> None:
    costs = prior_from(Counter(symbol for fit in fits for symbol in fit.symbols))
    FILE.write_text(json.dumps({"credit": CREDIT, "answers": len(fits), "costs": costs}, indent=1) + "\n", "utf-8")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--compare", action="store_true")
    arguments = parser.parse_args()
    lines = arguments.file.read_text(encoding="utf-8").splitlines()
    sequences = not_linear([tuple(json.loads(line)["terms"]) for line in lines if line.strip()])
    if arguments.compare:
        for name, prior in {"equal": EQUAL, "guessed": GUESSED, "learnt": learnt_prior()}.items():
            print(f"{name}: {len(right_fits(sequences, prior))} of {len(sequences)}")
    else:
        write_prior(list(right_fits(sequences, GUESSED).values()))


if __name__ == "__main__":
    main()
