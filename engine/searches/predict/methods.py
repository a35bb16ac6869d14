"""Prediction as a method."""

from levinscope.engine.core.method import Method
from levinscope.engine.searches.predict.older_files import from_format_1, from_simpler
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.search import run_prediction
from levinscope.engine.searches.predict.settings import PredictSettings

PREDICT = Method(
    "predict",
    "Predict",
    "find the rule of a sequence, its bits, and what comes next",
    PredictSettings,
    Prediction,
    run_prediction,
    explanation="Type a few numbers. Every program found that writes them votes for the next, the short ones most.",
    examples={
        "Squares": {"sequence": "1, 4, 9, 16, 25"},
        "Too few to tell": {"sequence": "1, 2, 4"},
        "Catalan numbers": {"sequence": "1, 1, 2, 5, 14, 42, 132, 429"},
        "Primes": {"sequence": "2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71"},
        "No rule": {"sequence": "14, 3, 2004"},
        "Regular and irregular": {"sequence": "01010101", "versus": "00101101"},
        "The enumeration alone": {"sequence": "1, 2", "max_length": "11", "gradual": "yes"},
    },
    repeats_work=True,
    from_format_1=from_format_1,
    from_other_kinds={"simpler": from_simpler},
)
