"""The labs as they were before a result held its lab's version and its own plots. Files from then still open."""

from levinscope.engine.labs.plot import Plot

# Format 1 did not name its lab, but no two labs had the same settings.
SETTINGS = {
    "gradient": {"examples", "most_examples", "epochs", "seed"},
    "occam": {"samples", "prior_width", "noise", "mean", "seed"},
    "kraft": {"length", "bits", "longest"},
    "regret": {"bits", "after_0", "after_1", "length", "duel", "seed"},
    "parity": {"k", "largest", "trials", "width", "rate", "seed"},
    "hierarchy": {"levels", "synonyms", "most_samples", "steps", "seed"},
    "function-map": {"inputs", "nets", "width", "programs", "seed"},
    "grokking": {"modulus", "shown", "width", "decay", "steps", "seed"},
}

_TARGETS = ("count", "−1", "odd", "even", "i", "i − 1", "fizz")
_CASES = ("vague prior", "digits of π", "singular model")
_SETS = ("before", "learnt", "control")
PLOTS = {
    "gradient": (
        Plot("Weights for count", "weight", "value"),
        Plot("Weights for position", "weight", "value"),
        Plot("Test error", "training examples", "share of a zero net's", log_x=True),
    ),
    "occam": (
        Plot("The Occam factor as data grows", "samples n", "nats", log_x=True),
        Plot("The evidence as the prior widens", "prior width τ", "nats", log_x=True),
        Plot("The two-part code", "precision δ", "bits above the best fit", log_x=True),
        Plot("Where the two disagree", "", "bits", log_y=True, names=_CASES),
    ),
    "kraft": (
        Plot("Programs as intervals", "place in [0, 1)", "cells"),
        Plot("Kraft's sum", "programs of up to this many cells", "sum", log_y=True),
        Plot("Few strings have short programs", "cells", "share of all strings", log_y=True),
        Plot("The same targets in two languages", "", "cells", names=_TARGETS),
    ),
    "regret": (
        Plot("Regret against the best expert", "bits seen", "nats"),
        Plot("Mistakes", "bits seen", "wrong guesses"),
    ),
    "parity": (Plot("Samples needed", "inputs d", "samples", log_x=True, log_y=True),),
    "hierarchy": (
        Plot("One derivation", "", ""),
        Plot("Learning curves", "training samples", "test error", log_x=True),
    ),
    "function-map": (
        Plot("Random nets", "Lempel-Ziv complexity, bits", "probability", log_y=True),
        Plot("Random programs", "Lempel-Ziv complexity, bits", "probability", log_y=True),
    ),
    "grokking": (
        Plot("Accuracy", "training steps", "share", log_x=True),
        Plot("Weights into the strongest hidden neurons", "first number", "weight"),
    ),
    "library": (
        Plot("The shortest program found", "cells", "", listed=True, series=(*_SETS, "beyond the search")),
        Plot("What one more choice costs", "instructions of an unchanged program", "more bits", series=_SETS),
        Plot("Bits to guess it", "more than before", "", listed=True, series=_SETS),
        Plot("Runs to find it", "times as many as before", "", log_x=True, listed=True, series=_SETS),
    ),
    "invariance": (
        Plot("The shortest program for each target", "target", "cells", series=("A", "B")),
        Plot("One set against the other", "cells under A", "cells under B"),
        Plot("The differences", "cells under A, less cells under B", "targets"),
        Plot("Translated programs", "cells before", "cells after"),
    ),
}
