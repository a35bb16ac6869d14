"""Moves on the weights into one output. With the rest of the net fixed, that is a logistic regression."""

import math

from levinscope.engine.core.jit import Floats, jitable
from levinscope.engine.slim.climb import lossy_code as c
from levinscope.engine.slim.climb import lossy_walk as w
from levinscope.engine.slim.climb.lossy_code import Sample
from levinscope.engine.slim.climb.lossy_layers import Layers, add_to_total, set_output_weight
from levinscope.engine.slim.climb.lossy_walk import Walk

MOST_ODDS = 4.0  # that one move adds to a slope, since a Newton step overshoots where the curvature is small
TINY = 1e-9


@jitable
def tune_output(sample: Sample, layers: Layers, walk: Walk, output: int, moves: int) -> None:
    """Each move nudges or drops one weight, and answers with a Newton step on another weight and the bias."""
    sharpness, weights, wanted = c.sharpness_of(layers.sharpness[0]), layers.weight[output], sample.wanted[output]
    _find_odds(sample, layers, walk, output, sharpness)
    bits = _bits_after(walk, wanted, wanted, 0.0, wanted, 0.0, 0.0, True)
    for _ in range(moves):
        nudged, solved = w.connected(walk, weights, len(weights)), w.pick(walk, len(weights))
        if w.uniform(walk) < 0.3:
            solved = w.connected(walk, weights, len(weights))
        if not (_is_there(sample, layers, nudged) and _is_there(sample, layers, solved)):
            continue
        kind, inputs = w.pick(walk, 4), len(sample.levels)
        first = sample.levels[nudged] if nudged < inputs else layers.fired[nudged - inputs]
        second = sample.levels[solved] if solved < inputs else layers.fired[solved - inputs]
        nudge = -weights[nudged] if kind == 0 else w.any_sign(walk) if kind == 1 else 0.0
        free = solved != nudged if nudge else w.uniform(walk) < 0.9
        step, shift, foreseen = _newton(sample, walk, first, nudge, second, free, sharpness)
        if not (nudge or step or shift):
            continue
        added = c.bias_bits(sample, layers.bias[output] + shift) - c.bias_bits(sample, layers.bias[output])
        added += set_output_weight(sample, layers, output, nudged, weights[nudged] + nudge)
        added += set_output_weight(sample, layers, output, solved, weights[solved] + step)
        allowed = w.allowance(walk, added)
        change = first, sharpness * nudge, second, sharpness * step, sharpness * shift
        # The parabola is trusted to within a factor of two, which spares most moves their exponentials.
        if min(foreseen / 2, foreseen * 2) < allowed and _bits_after(walk, wanted, *change, False) - bits < allowed:
            bits = _bits_after(walk, wanted, *change, True)
            layers.bias[output] += shift
            add_to_total(layers, output, first, nudge, shift)
            add_to_total(layers, output, second, step, 0.0)
        else:
            set_output_weight(sample, layers, output, solved, weights[solved] - step)
            set_output_weight(sample, layers, output, nudged, weights[nudged] - nudge)
    if sample.grouped:
        _note_mass(layers, walk, output, sharpness)


@jitable
def _is_there(sample: Sample, layers: Layers, source: int) -> bool:
    return source < len(sample.levels) or bool(layers.fan_out[source - len(sample.levels)] > 0)


@jitable
def _find_odds(sample: Sample, layers: Layers, walk: Walk, output: int, sharpness: float) -> None:
    """The log-odds of an output: against all its rivals together in a group, and otherwise against silence."""
    summed = 0
    for example in range(len(walk.odds)):
        odds = sharpness * layers.total[output, example]
        log_chance = odds - walk.log_mass[example]
        # The rivals have what the output leaves of the mass. That difference is precise only if they have most of it.
        if walk.counts[w.MASS_KNOWN] and log_chance < -math.log(2.0):
            odds = log_chance - math.log(1 - math.exp(log_chance))
        elif sample.grouped:
            odds -= _log_mass_of_rivals(layers, len(sample.wanted), output, example, sharpness)
            summed += len(sample.wanted)
        walk.odds[example] = odds
    w.charge(walk, 1 + w.SLOW_PASS * (walk.counts[w.MASS_KNOWN] + summed // len(walk.odds)))


@jitable
def _log_mass_of_rivals(layers: Layers, outputs: int, output: int, example: int, sharpness: float) -> float:
    top, mass = -math.inf, 0.0
    for rival in range(outputs):
        top = top if rival == output else max(top, layers.total[rival, example])
    for rival in range(outputs):
        mass += 0.0 if rival == output else math.exp(sharpness * (layers.total[rival, example] - top))
    return sharpness * top + math.log(mass)


@jitable
def _note_mass(layers: Layers, walk: Walk, output: int, sharpness: float) -> None:
    """Spares the next output a sum over all its rivals, which among many classes would be most of the work."""
    for example in range(len(walk.odds)):
        odds = walk.odds[example]
        surprise = max(-odds, 0.0) + math.log(1 + math.exp(-abs(odds)))
        walk.log_mass[example] = sharpness * layers.total[output, example] + surprise
    walk.counts[w.MASS_KNOWN] = True
    w.charge(walk, w.SLOW_PASS)


@jitable
def _newton(
    sample: Sample, walk: Walk, first: Floats, nudge: float, second: Floats, free: bool, sharpness: float
) -> tuple[float, float, float]:
    """The steps of the second weight and of the bias that best answer a nudge of the first, and the bits foreseen."""
    g = g1 = g2 = h1 = h2 = h11 = h12 = h22 = 0.0  # slopes and curvatures, times the levels that the digits name
    h = TINY
    for example in range(len(first)):
        slope, curvature, a, b = walk.slope[example], walk.curvature[example], first[example], second[example]
        g, g1, g2 = g + slope, g1 + slope * a, g2 + slope * b
        h, h1, h2 = h + curvature, h1 + curvature * a, h2 + curvature * b
        h11, h12, h22 = h11 + curvature * a * a, h12 + curvature * b * a, h22 + curvature * b * b
    w.charge(walk, 4)
    u, step = sharpness * nudge, 0.0
    if free and h22 > 0:  # a source that is never active is never consulted
        best = -(g2 + u * h12 - (g + u * h1) * h2 / h) / (h22 - h2 * h2 / h + TINY)
        most = max(MOST_ODDS, abs(u))
        step = w.rounded(walk, max(-most, min(best, most)) / sharpness)
        if step == 0 and nudge == 0:
            step = w.any_sign(walk)
    v = sharpness * step
    best = -max(-MOST_ODDS, min(g / h, MOST_ODDS)) - (u * h1 + v * h2) / h
    shift = sample.grid * w.rounded(walk, best / sharpness / sample.grid)
    b = sharpness * shift
    second_order = (u * u * h11 + v * v * h22 + b * b * h) / 2 + u * v * h12 + u * b * h1 + v * b * h2
    return step, shift, c.LOG2_E * (u * g1 + v * g2 + b * g + second_order)


@jitable
def _bits_after(
    walk: Walk, wanted: Floats, first: Floats, u: float, second: Floats, v: float, shift: float, keep: bool
) -> float:
    """The bits that depend on this output, once its log-odds have changed by u × first + v × second + shift."""
    nats, product = 0.0, 1.0
    for example in range(len(wanted)):
        odds = walk.odds[example] + u * first[example] + v * second[example] + shift
        lesser = math.exp(-abs(odds))
        nats += max(odds, 0.0) - wanted[example] * odds
        product *= 1 + lesser  # one logarithm then serves many examples
        if product > 1e100:
            nats, product = nats + math.log(product), 1.0
        if keep:
            likelier = 1 / (1 + lesser)
            walk.odds[example], walk.curvature[example] = odds, likelier * likelier * lesser
            walk.slope[example] = (likelier if odds > 0 else likelier * lesser) - wanted[example]
    w.charge(walk, w.SLOW_PASS)
    return c.LOG2_E * (nats + math.log(product))
