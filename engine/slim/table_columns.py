"""Decides from the training rows what each column of a table is: words, numbers, classes, or of no use to a net."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.grid import INDEX_NAME
from levinscope.engine.core.jit import Floats
from levinscope.engine.core.text import counted
from levinscope.engine.slim.cells import is_missing, number_in, numbers_in, word_key
from levinscope.engine.slim.encoding import Column

MOST_WORDS = 100  # of a column, and classes too
MOST_NUMBERED_CLASSES = 30
FEW = 10  # different cells, which may well be kinds of thing whatever they look like
SPARSE = 0.1  # the share of zeros from which a column keeps them

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|key|no\.?|nr\.?|number|code)|id[\W_].*|column 1|rownames)|.*[a-z]I[dD]")


class Verdict(NamedTuple):
    column: Column | None  # None where it can give no input
    remark: str = ""
    is_label: bool = False  # whether it seems only to name or number the rows


def verdict_on(name: str, cells: Sequence[str], mark: str) -> Verdict:
    filled = Counter(cells)
    for cell in [cell for cell in filled if is_missing(cell)]:
        del filled[cell]
    if not filled:
        return Verdict(None, "empty")
    numbers = numbers_in(cells, mark)
    known = numbers[~np.isnan(numbers)]
    strays = filled.total() - len(known)
    if not strays or (len(known) > 2 * strays and len(np.unique(known)) > min(FEW, 0.7 * len(known))):
        return _on_numbers(name, known, len(known) < len(cells), strays)
    return _on_words(name, filled, filled.total() < len(cells))


def _on_numbers(name: str, numbers: Floats, has_gaps: bool, strays: int) -> Verdict:
    different = len(np.unique(numbers))
    if different == 1 and not has_gaps:
        return Verdict(None, "constant")
    column = Column(name, (), *_scaling(numbers), has_gaps)
    rises = (np.diff(numbers) > 0).all()  # without which a column called n or t is more likely a quantity
    is_named = _ID_NAME.fullmatch(name) or (INDEX_NAME.fullmatch(name) and (rises or len(name) > 1))
    counts_up = numbers[0] in (0, 1) and len(numbers) > FEW and (np.diff(numbers) == 1).all()
    if counts_up or (is_named and different > max(2, 0.8 * len(numbers)) and not (numbers % 1).any()):
        return Verdict(column, "numbers the rows", is_label=True)
    return Verdict(column, f"{counted(strays, 'cell')} with no number, read as missing" if strays else "")


def _scaling(numbers: Floats) -> tuple[float, float]:
    """The centre and the scale. Both come from quantiles, which outliers do not move."""
    is_sparse = numbers.min() == 0 and (np.mean(numbers == 0) >= SPARSE or np.isin(numbers, (0, 1)).all())
    centre = 0.0 if is_sparse else float(np.quantile(numbers, 0.5, method="lower"))
    distances = np.abs(numbers[numbers != centre] - centre)
    # About two thirds of a normal distribution lie within one standard deviation.
    scale = float(np.quantile(distances, 2 / 3, method="lower")) if len(distances) else 1.0
    return centre, float(f"{max(scale, 1e-100):.3g}")


def _on_words(name: str, filled: Counter[str], has_gaps: bool) -> Verdict:
    words = _merged(filled)
    if len(words) == 1 and not has_gaps:
        return Verdict(None, "constant")
    column = Column(name, _in_order([word for word, _ in words.most_common(MOST_WORDS)]), has_gaps=has_gaps)
    if len(words) == words.total() > 3 or len(words) > max(FEW, words.total() / 2):
        return Verdict(column, "names or free text", is_label=True)
    if len(words) > MOST_WORDS:
        return Verdict(column, f"only the {MOST_WORDS} commonest of {len(words):,} words")
    return Verdict(column, "like spellings read as one word" if len(words) < len(filled) else "")


def _merged(spellings: Counter[str]) -> Counter[str]:
    """Each word under its commonest spelling. Short codes such as `Aa` and `AA` stay apart if both are common."""
    usual, words = dict[str, str](), Counter[str]()
    for spelling, count in spellings.most_common():
        word = usual.setdefault(key := word_key(spelling), spelling)
        is_code = len(key) <= 2 and key.isalpha() and 4 * count > spellings[word] and count > 1
        words[spelling if is_code else word] += count
    return words


def _in_order(words: Sequence[str]) -> tuple[str, ...]:
    """Numbers by size and then words by the alphabet, so that the order of the rows does not matter."""
    return tuple(sorted(words, key=lambda word: (np.nan_to_num(number_in(word), nan=math.inf), word.casefold(), word)))


def classes_in(name: str, cells: Sequence[str], mark: str) -> tuple[str, ...]:
    """The classes in a column that has no missing cells."""
    # pandas writes whole numbers as 1.0 once a column has had a gap.
    words = _merged(Counter(re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", cell) for cell in cells))
    numbers = numbers_in(list(words), mark)
    is_scattered = len(words) > max(FEW, len(cells) / 2)
    if np.isnan(numbers).mean() < 0.2:
        has_fractions = np.nan_to_num(numbers % 1).any()
        is_fine = has_fractions and (len(words) > FEW or len(words) > max(2, len(cells) / 2))
        if is_scattered or is_fine or len(words) > MOST_NUMBERED_CLASSES:
            advice = "a net predicts classes, so sort them into a few ranges first, or choose another column"
            raise InputError(f"column {quoted(name)} holds a quantity, with {len(words):,} different numbers: {advice}")
    if is_scattered or len(words) > MOST_WORDS:
        advice = f"a net predicts at most {MOST_WORDS} classes, which must recur"
        raise InputError(f"column {quoted(name)} holds {len(words):,} different words in {len(cells):,} rows: {advice}")
    if len(words) < 2:
        raise InputError(f"column {quoted(name)} needs at least two classes, and holds {len(words) or 'none'}")
    return _in_order(list(words))
