"""The labs on descent and on grokking, with other seeds than the manual's."""

import numpy as np

from levinscope.engine import lab_gradient, lab_grokking
from levinscope.engine.labs import gradient, grokking


def test_a_program_beats_descent_on_few_examples_unless_the_weights_are_shuffled():
    report = lab_gradient(most_examples=400, epochs=500, seed=31, seeds=3).report
    for name, plot in gradient.TASKS.items():
        assert report.points(plot, "program") == report.points(plot, "target")
        assert np.count_nonzero(list(report.points(plot, "descent").values())) == 9
        assert min(report.by_seed(gradient.ERROR, f"descent, {name}")[3]) > 0.8
        assert max(report.by_seed(gradient.ERROR, f"program, {name}")[3]) == 0
    descent, program = (report.by_seed(gradient.CONTROL, f"{each}, shuffled") for each in ("descent", "program"))
    assert len(set(descent[3])) == 3
    assert min(program[3]) > 0.3 and min(program[400]) > 0.3
    assert max(descent[400]) < 0.1


def test_a_net_generalizes_long_after_it_fits_but_not_without_decay():
    report = lab_grokking(steps=3000, seed=31, seeds=1).report
    training, test, control = (
        report.by_seed(grokking.ACCURACY, name) for name in ("training", "test", "test, without decay")
    )
    memorized = min(step for step, accuracies in training.items() if min(accuracies) > 0.95)
    assert max(test[memorized]) < 0.1
    assert min(step for step, accuracies in test.items() if max(accuracies) > 0.8) > 10 * memorized
    assert min(test[3000]) > 0.8 and max(control[3000]) < 0.3
    decayed, plain = (report.by_seed(grokking.PURITY, name)[3000] for name in ("with decay", "without decay"))
    assert min(decayed) > 1.5 * max(plain)
